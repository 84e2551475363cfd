//! The store: a directory of tiles, in which a tile without live cells may be absent.
//!
//! Coordinates count from the grid's top left cell, and wrap.

use std::collections::hash_map::Entry;
use std::ops::Range;

use ahash::AHashMap;

use super::axis::Axis;
use super::tile::Tile;
use crate::bits::{self, Corner};
use crate::error::Result;
use crate::rect::Rect;

/// Row first, so that sorted tiles are in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct TileId {
    pub row: i64,
    pub column: i64,
}

#[derive(Clone)]
pub(crate) struct Grid {
    pub(super) x: Axis,
    pub(super) y: Axis,
    pub(super) tiles: AHashMap<TileId, Tile>,
}

impl Grid {
    pub(super) fn empty(x: Axis, y: Axis) -> Self {
        Self { x, y, tiles: AHashMap::new() }
    }

    /// An empty grid of the same size.
    pub fn blank(&self) -> Self {
        Self::empty(self.x, self.y)
    }

    pub fn area(&self) -> Rect {
        Rect { left: 0, top: 0, right: self.x.period, bottom: self.y.period }
    }

    pub(super) fn new_tile(&self) -> Result<Tile> {
        Tile::empty(self.x.tile_len, self.y.tile_len)
    }

    /// Takes `area` from the coordinates of tile `id` to those of the grid.
    pub(super) fn place(&self, id: TileId, area: Rect) -> Rect {
        area.moved(self.x.tile_start(id.column), self.y.tile_start(id.row))
    }

    /// The smallest rectangle around the live cells that does not cross an edge of the grid.
    pub fn bounding_box(&self) -> Rect {
        let boxes = self.tiles.iter().map(|(&id, tile)| self.place(id, tile.bounding_box()));
        boxes.fold(Rect::default(), Rect::hull)
    }

    /// Overwrites the cells `xs` of row `y` with the first cells of `words`.
    pub fn write_row(&mut self, xs: Range<i64>, y: i64, words: &[u64]) -> Result<()> {
        for down in self.y.spans(y..y + 1) {
            for across in self.x.spans(xs.clone()) {
                let cells = across.in_range..across.in_range + across.len;
                let tile = match self.tiles.entry(TileId { row: down.tile, column: across.tile }) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(_) if bits::count(words, cells) == 0 => continue,
                    Entry::Vacant(entry) => {
                        entry.insert(Tile::empty(self.x.tile_len, self.y.tile_len)?)
                    }
                };
                let area = Rect::new(across.in_tile as i64, down.in_tile as i64, across.len, 1);
                tile.write(area, Corner { words, stride: 0, x: across.in_range });
            }
        }
        Ok(())
    }

    /// Makes `words` hold the cells `xs` of row `y`, and no others.
    pub fn read_row(&self, xs: Range<i64>, y: i64, words: &mut Vec<u64>) {
        let row = Rect { left: xs.start, top: y, right: xs.end, bottom: y + 1 };
        words.clear();
        words.resize(row.width().div_ceil(64), 0);
        self.read(row, Corner { words, stride: 0, x: 0 });
    }

    /// Copies the cells of `area`, which may lie anywhere and be of any size.
    #[inline(always)]
    pub fn read(&self, area: Rect, to: Corner<&mut [u64]>) {
        for down in self.y.spans(area.top..area.bottom) {
            for across in self.x.spans(area.left..area.right) {
                let words = &mut to.words[down.in_range * to.stride..];
                let to = Corner { words, stride: to.stride, x: to.x + across.in_range };
                match self.tiles.get(&TileId { row: down.tile, column: across.tile }) {
                    Some(tile) => {
                        bits::copy(
                            tile.corner(across.in_tile, down.in_tile),
                            to,
                            across.len,
                            down.len,
                        );
                    }
                    None => bits::clear(to, across.len, down.len),
                }
            }
        }
    }
}
