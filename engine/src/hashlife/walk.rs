//! Visiting a tree's live cells by their place.

use std::ops::Range;

use num_bigint::BigInt;

use super::leaf::{LEAF_LEVEL, Leaf};
use super::store::{Full, Id};
use super::{Tree, low_bits, with_stack_for};
use crate::raster::{Pixels, shade, shade_of_many};
use crate::{Bytes, Region, bits};

/// The occupied squares of one row, left to right, each with its x.
type Row = Vec<(i64, Id)>;

impl Tree {
    /// Hands over the live cells in reading order, counted from the top left of `bounds`, which
    /// holds them all and is under 2^60 cells wide and high. Runs may touch.
    pub fn runs<E>(
        &self,
        bounds: &Region,
        mut visit: impl FnMut(Range<i64>, i64) -> Result<(), E>,
    ) -> Result<(), E> {
        self.rows_of_squares(bounds, LEAF_LEVEL, &mut |leaves, top| {
            for y in 0..16 {
                for &(left, leaf) in leaves {
                    for run in bits::runs(&[self.store.cells(leaf).row(y).into()]) {
                        visit(left + run.start as i64..left + run.end as i64, top + y as i64)?;
                    }
                }
            }
            Ok(())
        })
    }

    /// As [`Tree::runs`], for occupied squares of a level of 6 or more: `visit(x, y, plain rows)`.
    pub fn bitmaps<E>(
        &self,
        bounds: &Region,
        level: u32,
        mut visit: impl FnMut(i64, i64, &[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let stride = (1 << level) / 64;
        let mut words = vec![0; stride << level];
        self.rows_of_squares(bounds, level, &mut |squares, top| {
            squares.iter().try_for_each(|&(left, square)| {
                words.fill(0);
                self.each_part(square, level, LEAF_LEVEL, (0, 0), &mut |leaf, (column, row)| {
                    for y in 0..16 {
                        let cells = u64::from(self.store.cells(leaf).row(y));
                        words[(16 * row + y) * stride + column / 4] |= cells << (column % 4 * 16);
                    }
                });
                visit(left, top, &words)
            })
        })
    }

    fn rows_of_squares<E>(
        &self,
        bounds: &Region,
        level: u32,
        visit: &mut impl FnMut(&Row, i64) -> Result<(), E>,
    ) -> Result<(), E> {
        // Two by two squares of this level cover the bounds, however far away those are.
        let top_level = level.max(bounds.width.bits().max(bounds.height.bits()) as u32);
        let (side, x, y) = (1 << top_level, &bounds.left, &bounds.top);
        let (left, top) = (-(low_bits(x, top_level) as i64), -(low_bits(y, top_level) as i64));
        for down in [0, side] {
            let at = |across: i64| {
                (left + across, self.square_at(&(x + across), &(y + down), top_level))
            };
            self.descend(vec![at(0), at(side)], top + down, top_level, level, visit)?;
        }
        Ok(())
    }

    fn descend<E>(
        &self,
        mut row: Row,
        y: i64,
        level: u32,
        goal: u32,
        visit: &mut impl FnMut(&Row, i64) -> Result<(), E>,
    ) -> Result<(), E> {
        row.retain(|&(_, square)| square != Id::EMPTY);
        if row.is_empty() {
            return Ok(());
        } else if level == goal {
            return visit(&row, y);
        }
        let half = 1 << (level - 1);
        for (down, west) in [(0, 0), (half, 2)] {
            let halves = row.iter().flat_map(|&(x, square)| {
                let children = self.split(square, level);
                [(x, children[west]), (x + half, children[west + 1])]
            });
            self.descend(halves.collect(), y + down, level - 1, goal, visit)?;
        }
        Ok(())
    }

    /// Visits the occupied parts of level `goal`, with their column and row.
    fn each_part(
        &self,
        square: Id,
        level: u32,
        goal: u32,
        at: (usize, usize),
        visit: &mut impl FnMut(Id, (usize, usize)),
    ) {
        if square == Id::EMPTY {
        } else if level == goal {
            visit(square, at);
        } else {
            for (corner, child) in self.split(square, level).into_iter().enumerate() {
                self.each_part(
                    child,
                    level - 1,
                    goal,
                    (2 * at.0 + corner % 2, 2 * at.1 + corner / 2),
                    visit,
                );
            }
        }
    }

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
    let rows = row << level..(row + 1) << level;
    rows.map(|y| bits::count(&[leaf.row(y).into()], column << level..(column + 1) << level)).sum()
}
