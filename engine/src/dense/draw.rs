//! Shading pixels from a grid.

use std::ops::Range;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::Grid;
use crate::bits;
use crate::raster::{Pixels, shade};
use crate::rect::Rect;

impl Grid {
    pub fn draw(&self, pixels: &mut Pixels) {
        let columns = edges(&pixels.left, pixels.width, pixels.halvings, self.x.extent());
        let rows = edges(&pixels.top, pixels.height, pixels.halvings, self.y.extent());
        let (left, right) = (columns[0], columns[pixels.width]);
        let mut counts = vec![0; pixels.width];
        for (ys, shades) in rows.windows(2).zip(pixels.shades.chunks_mut(pixels.width)) {
            counts.fill(0);
            for (&id, tile) in &self.tiles {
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
