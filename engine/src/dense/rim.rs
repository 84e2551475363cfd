//! Edges that do not simply wrap: walls, shifts, twists and a sphere's.
//!
//! A pass of k generations treats every grid as a torus, which spoils the k cells next to such an
//! edge. Those are worked out apart: a copy of the outer 2k cells is stepped one generation at a
//! time, with images of the edge cells set around it before each.

use std::sync::Arc;

use super::axis::Axis;
use super::directory::Directory;
use super::grid::Grid;
use super::pass::Pass;
use super::tile::Tile;
use crate::error::Result;
use crate::rect::Rect;
use crate::{Control, Topology};

/// With a margin of one cell, it nearly fills three groups of a block.
const TILE_LEN: usize = 320;

/// The most generations in a pass. The copy then stays within one group of a block.
pub(super) const DEEPEST_PASS: usize = 32;

/// Between edges that are no farther apart than this, the whole grid is stepped as the rim.
const NARROW: u64 = 2 * TILE_LEN as u64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rim {
    pub topology: Topology,
    pub tile_len: usize,
    /// Whether it is all of the grid.
    pub is_all: bool,
}

impl Rim {
    pub fn of(topology: Topology) -> Option<Self> {
        let sides = (0..2).filter(|&axis| topology.has_rim()[axis]);
        let narrowest = sides.filter_map(|axis| topology.sides()[axis]).min()?;
        Some(Self { topology, tile_len: TILE_LEN, is_all: narrowest <= NARROW })
    }

    /// The most memory that it takes beside so many tiles of a grid with these axes.
    pub fn bytes(self, tiles: u64, x: Axis, y: Axis) -> u64 {
        let own = self.axes();
        let across = |main: Axis, own: Axis| main.tile_len.div_ceil(own.tile_len) as u64 + 1;
        let (columns, rows) = (across(x, own[0]), across(y, own[1]));
        // Each edge has the tiles of its cells, which may straddle two, and those of the images.
        let along = |len: u64, count: u64| 3 * len * tiles.min(count.saturating_mul(2));
        let outer = along(columns, x.tile_count()) + along(rows, y.tile_count());
        let count =
            if self.is_all { tiles.saturating_mul((columns + 2) * (rows + 2)) } else { outer };
        count.saturating_mul(2 * Tile::bytes(own[0].tile_len, own[1].tile_len))
    }

    fn axes(self) -> [Axis; 2] {
        [0, 1].map(|axis| {
            let side = self.topology.sides()[axis];
            let tile_len = side.map_or(self.tile_len, |side| {
                self.tile_len.min(side.next_multiple_of(64) as usize)
            });
            Axis { tile_len, period: self.topology.periods()[axis].map(|side| side as i64) }
        })
    }

    /// As [`Pass::run`].
    pub fn run(self, pass: &Pass, grid: &mut Grid, spares: &mut Vec<Tile>) -> Result<u64> {
        let ([x, y], area, depth) = (self.axes(), grid.area(), pass.generations);
        // The memory for this is in the plan.
        let mut rim = Grid { x, y, tiles: Directory::default(), most_tiles: usize::MAX, ..*grid };
        for band in self.bands(area, 2 * depth) {
            rim.copy_from(grid, band)?;
        }
        rim.tighten();

        let uncounted = pass.control.unreported();
        let control: &Control = if self.is_all { pass.control } else { &uncounted };
        let (mut own_spares, mut images, mut stepped) = (Vec::new(), Vec::new(), 0);
        for done in 0..depth {
            self.find_images(&rim, area, &mut images);
            set_all(&mut rim, &images, &mut own_spares)?;
            let circuit = pass.circuit.after(done as u64);
            let step = Pass { circuit, generations: 1, control, counts_blocks: false, ..*pass };
            let (future, cells) = step.future(&rim, area, &mut own_spares)?;
            stepped = cells;
            rim.replace(future, &mut own_spares);
        }

        let (mut future, stepped) =
            if self.is_all { (grid.blank(), stepped) } else { pass.future(grid, area, spares)? };
        for band in self.bands(area, depth) {
            future.copy_from(&rim, band)?;
        }
        future.tighten();
        if self.is_all {
            *grid = future;
        } else {
            grid.replace(future, spares);
            // Mending may have made tiles without taking them from the spares.
            spares.truncate(grid.tiles.len());
        }
        Ok(stepped)
    }

    /// The cells that are within `thickness` of an edge.
    fn bands(self, area: Rect, thickness: usize) -> Vec<Rect> {
        if self.is_all {
            return vec![area];
        }
        self.edges(area, thickness as i64).map(|(band, ..)| band).collect()
    }

    /// For each edge: the cells along it, its axis, and whether it is at that axis's end.
    fn edges(self, area: Rect, thickness: i64) -> impl Iterator<Item = (Rect, usize, bool)> {
        let edges = [
            (Rect { right: thickness, ..area }, 0, false),
            (Rect { left: area.right - thickness, ..area }, 0, true),
            (Rect { bottom: thickness, ..area }, 1, false),
            (Rect { top: area.bottom - thickness, ..area }, 1, true),
        ];
        let own = edges.into_iter().filter(move |edge| self.topology.has_rim()[edge.1]);
        own.map(move |(band, axis, is_last)| (band.within(area), axis, is_last))
    }

    fn find_images(self, rim: &Grid, area: Rect, images: &mut Vec<[i64; 2]>) {
        images.clear();
        for (edge, axis, is_last) in self.edges(area, 1) {
            if self.topology.image([0, 0], axis, is_last).is_none() {
                continue;
            }
            for (&id, tile) in rim.tiles.iter() {
                let (whole, line) =
                    (rim.place(id, Rect::default()), rim.place(id, tile.live()).within(edge));
                if line.is_empty() {
                    continue;
                }
                for y in line.top..line.bottom {
                    for x in
                        (line.left..line.right).filter(|x| tile.get(x - whole.left, y - whole.top))
                    {
                        images.extend(self.topology.image([x, y], axis, is_last));
                    }
                }
            }
        }
        let corners = self.topology.corner_images().filter(|&([x, y], _)| rim.get(x, y));
        images.extend(corners.map(|(_, image)| image));
    }
}

/// Brings cells to life. Those that follow each other mostly share a tile.
fn set_all(grid: &mut Grid, cells: &[[i64; 2]], spares: &mut Vec<Tile>) -> Result<()> {
    let places: Vec<_> = cells.iter().map(|&[x, y]| grid.locate(x, y)).collect();
    for in_one_tile in places.chunk_by(|a, b| a.0 == b.0) {
        let id = in_one_tile[0].0;
        let mut tile = match grid.tiles.remove(&id) {
            Some(tile) => tile,
            None => spares.pop().map(Tile::cleared).map_or_else(|| grid.new_tile(), Ok)?.into(),
        };
        let own = Arc::make_mut(&mut tile);
        in_one_tile.iter().for_each(|&(_, x, y)| own.bring_to_life(x, y));
        grid.tiles.insert(id, tile);
    }
    Ok(())
}
