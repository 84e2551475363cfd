//! Making a tree from the bottom up.

use std::ops::Range;

use super::Tree;
use super::leaf::{LEAF_LEVEL, Leaf};
use super::store::{Full, Id, Store};
use crate::Bytes;

/// Takes squares of one level, in any order, each place at most once.
pub(crate) struct Builder {
    store: Store,
    level: u32,
    /// Row, column and square.
    squares: Vec<(i64, i64, Id)>,
}

impl Builder {
    pub fn new(level: u32, limit: Bytes) -> Result<Self, Full> {
        Ok(Self { store: Store::new(limit)?, level, squares: Vec::new() })
    }

    pub fn set_limit(&mut self, limit: Bytes) {
        self.store.set_limit(limit);
    }

    /// Adds a square from plain rows. Its place is counted in squares, and it is 64 cells wide or more.
    pub fn add_rows(&mut self, column: i64, row: i64, words: &[u64]) -> Result<(), Full> {
        let square = self.square_of(words, 0, 0, self.level)?;
        self.squares.push((row, column, square));
        Ok(())
    }

    fn square_of(&mut self, words: &[u64], x: usize, y: usize, level: u32) -> Result<Id, Full> {
        if level == LEAF_LEVEL {
            let stride = (1 << self.level) / 64;
            let row = |row| (words[(y + row) * stride + x / 64] >> (x % 64)) as u16;
            return self.store.leaf(Leaf::from_rows(row));
        }
        let (half, mut children) = (1 << (level - 1), [Id::EMPTY; 4]);
        for (corner, child) in children.iter_mut().enumerate() {
            *child =
                self.square_of(words, x + corner % 2 * half, y + corner / 2 * half, level - 1)?;
        }
        self.store.join(children)
    }

    pub fn finish(self) -> Result<Tree, Full> {
        let Self { mut store, mut level, mut squares } = self;
        let parent = |&(row, column, _): &(i64, i64, Id)| (row >> 1, column >> 1);
        while squares.iter().any(|&(row, column, _)| !matches!((row, column), (-1..=0, -1..=0))) {
            squares.sort_unstable_by_key(parent);
            let mut parents = Vec::new();
            for family in squares.chunk_by(|a, b| parent(a) == parent(b)) {
                let mut children = [Id::EMPTY; 4];
                for &(row, column, square) in family {
                    children[((row & 1) * 2 + (column & 1)) as usize] = square;
                }
                let (row, column) = parent(&family[0]);
                parents.push((row, column, store.join(children)?));
            }
            (squares, level) = (parents, level + 1);
        }
        let mut quadrants = [Id::EMPTY; 4];
        for (row, column, square) in squares {
            quadrants[((row + 1) * 2 + column + 1) as usize] = square;
        }
        Ok(Tree::new(store, quadrants, level))
    }
}

/// An entry in a list, and its share of the list for the level above.
const BYTES_PER_PLACE: u64 = 32;

/// Takes runs of live cells in reading order, and keeps only 16 rows of them unpacked.
pub(crate) struct RunBuilder {
    builder: Builder,
    /// The row of leaves that is being filled.
    band: i64,
    /// For each 16 cells with a live one: the column of leaves, the row in the leaf, and the cells.
    pieces: Vec<(i64, u8, u16)>,
    /// For the store and the lists of places together.
    limit: Bytes,
}

impl RunBuilder {
    pub fn new(limit: Bytes) -> Result<Self, Full> {
        Ok(Self { builder: Builder::new(LEAF_LEVEL, limit)?, band: 0, pieces: Vec::new(), limit })
    }

    pub fn add_run(&mut self, xs: Range<i64>, y: i64) -> Result<(), Full> {
        if y >> 4 != self.band {
            self.finish_band()?;
            self.band = y >> 4;
        }
        let places = (self.builder.squares.len() + self.pieces.len()) as u64
            + (xs.end - xs.start) as u64 / 16;
        let for_the_store = self.limit.0.checked_sub(places * BYTES_PER_PLACE).ok_or(Full)?;
        self.builder.set_limit(Bytes(for_the_store));
        let row = (y & 15) as u8;
        for column in xs.start >> 4..=(xs.end - 1) >> 4 {
            let (start, end) = ((xs.start - 16 * column).max(0), (xs.end - 16 * column).min(16));
            let cells = ((1u32 << end) - (1 << start)) as u16;
            match self.pieces.last_mut() {
                Some(last) if (last.0, last.1) == (column, row) => last.2 |= cells,
                _ => self.pieces.push((column, row, cells)),
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Tree, Full> {
        self.finish_band()?;
        let mut tree = self.builder.finish()?;
        tree.set_limit(self.limit);
        Ok(tree)
    }

    fn finish_band(&mut self) -> Result<(), Full> {
        self.pieces.sort_by_key(|&(column, ..)| column);
        for pieces in self.pieces.chunk_by(|a, b| a.0 == b.0) {
            let mut rows = [0; 16];
            pieces.iter().for_each(|&(_, row, cells)| rows[usize::from(row)] = cells);
            let leaf = self.builder.store.leaf(Leaf::from_rows(|y| rows[y]))?;
            self.builder.squares.push((self.band, pieces[0].0, leaf));
        }
        self.pieces.clear();
        Ok(())
    }
}
