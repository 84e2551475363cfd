//! Shading pixels from a grid.

use std::ops::Range;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::counts::{LEVELS, WIDEST_BLOCK};
use super::{Dense, Grid};
use crate::bits::{self, Corner};
use crate::raster::{Pixels, shade, shade_of_few};
use crate::rect::Rect;
use crate::simd::{Job, Vector};

impl Dense {
    pub fn draw(&self, pixels: &mut Pixels) {
        self.note_a_picture();
        let grid = &self.grid;
        let holds_whole_blocks = [grid.x, grid.y]
            .iter()
            .all(|axis| axis.tile_len.is_multiple_of(WIDEST_BLOCK) || axis.tile_count() == 1);
        if pixels.halvings < *LEVELS.start() {
            self.simd.run(FromCells { grid, pixels });
        } else if pixels.is_aligned() && holds_whole_blocks {
            self.count_blocks();
            self.simd.run(FromBlocks { grid, pixels });
        } else {
            grid.draw_plainly(pixels);
        }
    }
}

/// For pixels of up to 8×8 cells, which may lie anywhere.
struct FromCells<'a> {
    grid: &'a Grid,
    pixels: &'a mut Pixels,
}

impl Job for FromCells<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        match self.pixels.halvings {
            0 => self.draw::<1, 8>(),
            1 => self.draw::<2, 4>(),
            2 => self.draw::<4, 2>(),
            _ => self.draw::<8, 1>(),
        }
    }
}

impl FromCells<'_> {
    /// A pixel is `SIDE` cells wide, and so a byte of cells lies under `PER_BYTE` pixels.
    #[inline(always)]
    fn draw<const SIDE: usize, const PER_BYTE: usize>(self) {
        let Self { grid, pixels } = self;
        let Some((left, top)) = near(&pixels.left).zip(near(&pixels.top)) else { return };
        let view = Rect::new(left, top, pixels.width * SIDE, pixels.height * SIDE);
        let seen =
            grid.live_areas().map(|live| live.within(view)).fold(Rect::default(), Rect::hull);
        if seen.is_empty() {
            return;
        }
        let covering = |start: i64, end: i64| start as usize / SIDE..(end as usize).div_ceil(SIDE);
        let columns = covering(seen.left - left, seen.right - left);
        let stride = (columns.len() * SIDE).div_ceil(64);
        let (mut cells, mut sums) = (vec![0u64; SIDE * stride], vec![0u64; PER_BYTE * stride]);
        let mut counts = vec![[0u8; PER_BYTE]; 8 * stride];

        for row in covering(seen.top - top, seen.bottom - top) {
            let band = Rect::new(left, top + (row * SIDE) as i64, view.width(), SIDE).within(seen);
            let x = (seen.left - left) as usize % SIDE;
            grid.read(band, Corner { words: &mut cells, stride, x });
            cells[band.height() * stride..].fill(0);

            // First the leftmost pixel of every byte, then the next, and then all in their order.
            sums.fill(0);
            for (part, sums) in sums.chunks_exact_mut(stride).enumerate() {
                for words in cells.chunks_exact(stride) {
                    add_counts::<SIDE>(sums, words, part);
                }
            }
            let (bytes, len): (&[u8], _) = (bytemuck::cast_slice(&sums), counts.len());
            let mut parts = [bytes; PER_BYTE];
            for (part, own) in parts.iter_mut().enumerate() {
                *own = &bytes[part * len..][..len];
            }
            // With indices, since iterators here are not vectorised.
            for i in 0..len {
                for part in 0..PER_BYTE {
                    counts[i][part] = parts[part][i];
                }
            }
            let shades = &mut pixels.shades[row * pixels.width..][columns.clone()];
            for (shade, &count) in shades.iter_mut().zip(counts.as_flattened()) {
                *shade = shade_of_few(count.into(), SIDE.ilog2());
            }
        }
    }
}

/// Adds to each byte of `sums` how many cells are alive in a part of the same byte of `words`.
#[inline(always)]
fn add_counts<const CELLS: usize>(sums: &mut [u64], words: &[u64], part: usize) {
    if CELLS == 8 {
        let (sums, bytes): (&mut [u8], &[u8]) =
            (bytemuck::cast_slice_mut(sums), bytemuck::cast_slice(words));
        for (sum, byte) in sums.iter_mut().zip(bytes) {
            *sum += byte.count_ones() as u8;
        }
        return;
    }
    // For fewer cells, adding neighbouring bits is quicker than counting.
    let each = |byte: u8| u64::from_ne_bytes([byte; 8]);
    for (sum, word) in sums.iter_mut().zip(words) {
        let mut counts = word >> (part * CELLS) & each(u8::MAX >> (8 - CELLS));
        if CELLS > 1 {
            counts -= counts >> 1 & each(0x55);
        }
        if CELLS > 2 {
            counts = (counts & each(0x33)) + (counts >> 2 & each(0x33));
        }
        *sum += counts;
    }
}

/// For larger pixels that are made of whole blocks.
struct FromBlocks<'a> {
    grid: &'a Grid,
    pixels: &'a mut Pixels,
}

impl Job for FromBlocks<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { grid, pixels } = self;
        let halvings = pixels.halvings;
        let corner = [&pixels.left, &pixels.top].map(|at| near(&(at >> halvings)));
        let [Some(left), Some(top)] = corner else { return };
        let view = Rect::new(left, top, pixels.width, pixels.height);
        let seen = grid.live_areas().map(|live| reduced(live, halvings).within(view));
        let seen = seen.fold(Rect::default(), Rect::hull);

        // Past the widest block, a pixel may take its blocks from several tiles.
        let level = halvings.min(*LEVELS.end());
        let merging = (halvings - level).min(63);
        let mut sums = vec![0u64; if merging > 0 { seen.width() * seen.height() } else { 0 }];
        for (&id, tile) in grid.tiles.iter() {
            let counts = tile.counts().expect("the blocks were counted just now");
            let blocks = reduced(grid.place(id, counts.area), level);
            let part = reduced(blocks, merging).within(seen);
            if part.is_empty() {
                continue;
            }
            for y in (blocks.top..blocks.bottom)
                .filter(|y| (part.top..part.bottom).contains(&(y >> merging)))
            {
                let row = counts.row(level, (y - blocks.top) as usize);
                if merging == 0 {
                    let at = (y - top) as usize * pixels.width + (part.left - left) as usize;
                    let shades = &mut pixels.shades[at..][..part.width()];
                    for (shade, &count) in
                        shades.iter_mut().zip(&row[(part.left - blocks.left) as usize..])
                    {
                        *shade = shade_of_few(count, level);
                    }
                    continue;
                }
                let sums = &mut sums[((y >> merging) - seen.top) as usize * seen.width()..]
                    [..seen.width()];
                for (x, &count) in (blocks.left..).zip(row) {
                    if let Some(sum) = sums.get_mut(((x >> merging) - seen.left) as usize) {
                        *sum += u64::from(count);
                    }
                }
            }
        }
        for (y, sums) in (seen.top..).zip(sums.chunks(seen.width().max(1))) {
            let at = (y - top) as usize * pixels.width + (seen.left - left) as usize;
            for (pixel, &sum) in pixels.shades[at..].iter_mut().zip(sums) {
                *pixel = shade(sum, halvings);
            }
        }
    }
}

/// The squares of this level that `area` touches.
fn reduced(area: Rect, level: u32) -> Rect {
    if area.is_empty() {
        return Rect::default();
    }
    let (first, end) = (|at: i64| at >> level.min(63), |at: i64| ((at - 1) >> level.min(63)) + 1);
    Rect {
        left: first(area.left),
        top: first(area.top),
        right: end(area.right),
        bottom: end(area.bottom),
    }
}

/// `None` if a picture that begins there is surely off the grid.
fn near(at: &BigInt) -> Option<i64> {
    at.to_i64().filter(|at| at.unsigned_abs() < 1 << 62)
}

impl Grid {
    /// Counts the cells under each pixel, wherever its edges lie.
    pub(super) fn draw_plainly(&self, pixels: &mut Pixels) {
        let columns = edges(&pixels.left, pixels.width, pixels.halvings, self.x.extent());
        let rows = edges(&pixels.top, pixels.height, pixels.halvings, self.y.extent());
        let (left, right) = (columns[0], columns[pixels.width]);
        let mut counts = vec![0; pixels.width];
        for (ys, shades) in rows.windows(2).zip(pixels.shades.chunks_mut(pixels.width)) {
            counts.fill(0);
            for (&id, tile) in self.tiles.iter() {
                let seen = self.place(id, tile.live()).within(Rect {
                    left,
                    top: ys[0],
                    right,
                    bottom: ys[1],
                });
                if seen.is_empty() {
                    continue;
                }
                let corner = self.place(id, Rect::default());
                let first = columns.partition_point(|&edge| edge <= seen.left) - 1;
                let under_tile = columns[first..].windows(2).take_while(|xs| xs[0] < seen.right);
                for (xs, count) in under_tile.zip(&mut counts[first..]) {
                    let part = Rect { left: xs[0], right: xs[1], ..seen }.within(seen);
                    let from = tile.corner(
                        (part.left - corner.left) as usize,
                        (part.top - corner.top) as usize,
                    );
                    *count += bits::count(&from, part.width(), part.height());
                }
            }
            for (pixel, &count) in shades.iter_mut().zip(&counts) {
                *pixel = shade(count, pixels.halvings);
            }
        }
    }
}

/// Where each of `count` pixels begins and the last one ends, kept `within` the grid.
fn edges(start: &BigInt, count: usize, halvings: u32, within: Range<i64>) -> Vec<i64> {
    let edge = |pixel: usize| start + (BigInt::from(pixel) << halvings);
    let on_grid = |x: BigInt| x.clamp(within.start.into(), within.end.into()).to_i64().unwrap_or(0);
    (0..=count).map(edge).map(on_grid).collect()
}
