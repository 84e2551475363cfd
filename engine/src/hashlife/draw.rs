//! Shading pixels from a tree.

use num_bigint::BigInt;

use super::leaf::{LEAF_LEVEL, Leaf};
use super::store::{Full, Id};
use super::{Tree, with_stack_for};
use crate::Bytes;
use crate::bits::{self, Corner};
use crate::raster::{Pixels, shade, shade_of_many};

impl Tree {
    /// Shades the pixels. It draws from a copy that is aligned with them, so that each is exact.
    pub fn draw(&self, pixels: &mut Pixels, limit: Bytes) -> Result<(), Full> {
        let Pixels { width, height, halvings, .. } = *pixels;
        // Square by square, so that a long, thin picture does not copy a huge square.
        let unit = halvings.max(LEAF_LEVEL);
        let level = (halvings + width.min(height).next_power_of_two().ilog2()).max(unit + 4);
        let side = 1 << (level - halvings);
        for (left, top) in (0..height)
            .step_by(side)
            .flat_map(|top| (0..width).step_by(side).map(move |left| (left, top)))
        {
            let centre = |corner: &BigInt, pixel: usize| {
                corner + (BigInt::from(pixel + side / 2) << halvings)
            };
            let mut part = self.excerpt(
                &centre(&pixels.left, left),
                &centre(&pixels.top, top),
                level - 1,
                limit,
            )?;
            (part.quadrants, part.level) = (part.padded(level - 1)?, level - 1);

            let mut census = part.cell_census();
            let mut paint = |x: usize, y: usize, shade: u8| {
                if left + x < width && top + y < height {
                    pixels.shades[(top + y) * width + left + x] = shade;
                }
            };
            let mut paint_square = |square: Id, (column, row): (usize, usize)| {
                if halvings >= LEAF_LEVEL {
                    return paint(column, row, shade_of_many(&census.sum(square, unit), halvings));
                }
                let (leaf, per_side) = (part.store.cells(square), 16 >> halvings);
                for (x, y) in (0..per_side * per_side).map(|i| (i % per_side, i / per_side)) {
                    let count = count_in(leaf, x, y, halvings);
                    paint(column * per_side + x, row * per_side + y, shade(count, halvings));
                }
            };
            with_stack_for(level, || {
                for (corner, &quadrant) in part.quadrants.iter().enumerate() {
                    part.each_part(
                        quadrant,
                        part.level,
                        unit,
                        (corner % 2, corner / 2),
                        &mut paint_square,
                    );
                }
            });
        }
        Ok(())
    }
}

/// The live cells in one of the leaf's squares of this level.
fn count_in(leaf: Leaf, column: usize, row: usize, level: u32) -> u64 {
    let count = |y| {
        bits::count(
            &Corner { words: &[leaf.row(y).into()], stride: 0, x: column << level },
            1 << level,
            1,
        )
    };
    (row << level..(row + 1) << level).map(count).sum()
}
