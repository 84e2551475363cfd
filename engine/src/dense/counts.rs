//! How many cells are alive in the blocks of a tile, so that a picture from afar reads no cells.

use std::ops::RangeInclusive;

use super::tile::Tile;
use crate::rect::Rect;

/// Blocks are 2 to these powers cells wide. Smaller ones are quick to count for each picture.
pub(super) const LEVELS: RangeInclusive<u32> = 4..=6;
pub(super) const WIDEST_BLOCK: usize = 1 << *LEVELS.end();

#[derive(Clone)]
pub(super) struct Counts {
    /// The cells of the tile that are covered: whole blocks of every level.
    pub area: Rect,
    pub population: u64,
    levels: [Vec<u16>; 3],
}

impl Counts {
    /// The most that the counts of a tile of this size take.
    pub fn bytes(tile_bytes: u64) -> u64 {
        tile_bytes / 12
    }

    #[inline(always)]
    pub fn of(tile: &Tile) -> Self {
        let live = tile.live();
        let (down, up) = (|at: i64| at & !63, |at: i64| (at + 63) & !63);
        let (left, top) = (down(live.left), down(live.top));
        let area = Rect { left, top, right: up(live.right), bottom: up(live.bottom) };

        let across = area.width() / 16;
        let mut finest = Vec::with_capacity(across * area.height() / 16);
        // Sixteen rows of eight cells fit in a byte.
        let mut columns = vec![0u8; 2 * across];
        for top in (area.top..area.bottom).step_by(16) {
            columns.fill(0);
            for y in top.max(live.top)..live.bottom.min(top + 16) {
                let row: &[u8] = bytemuck::cast_slice(tile.live_words(y).1);
                for (sum, cells) in columns.iter_mut().zip(row) {
                    *sum += cells.count_ones() as u8;
                }
            }
            let pairs = columns.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
            finest.extend(pairs.map(|pair| (pair & 0xFF) + (pair >> 8)));
        }
        let middle = halved(&finest, across);
        let coarsest = halved(&middle, across / 2);
        let population = coarsest.iter().map(|&count| u64::from(count)).sum();
        Self { area, population, levels: [finest, middle, coarsest] }
    }

    /// The blocks of one of the [`LEVELS`] in a row, which counts from the top of `area`.
    #[inline(always)]
    pub fn row(&self, level: u32, row: usize) -> &[u16] {
        let across = self.area.width() >> level;
        &self.levels[(level - LEVELS.start()) as usize][row * across..][..across]
    }
}

/// Adds up squares of four counts.
#[inline(always)]
fn halved(counts: &[u16], across: usize) -> Vec<u16> {
    let mut sums = Vec::with_capacity(counts.len() / 4);
    for rows in counts.chunks_exact(2 * across.max(1)) {
        let (upper, lower) = rows.split_at(across);
        let squares = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
        sums.extend(squares.map(|(&[a, b], &[c, d])| a + b + c + d));
    }
    sums
}
