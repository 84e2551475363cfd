//! Rules as logic gates. Every bit of a vector is a different cell.
//!
//! A circuit comes in three stages because neighbouring cells share the first two: see
//! [`kernel`](super::kernel).

mod life;
mod totalistic;

pub(super) use life::{Life, TernaryLife};
pub(super) use totalistic::Totalistic;

use crate::simd::Vector;

pub(super) trait Circuit<V: Vector> {
    /// What the rule needs to know of three cells side by side.
    type Row: Copy;
    /// What it needs to know of two such rows, one above the other.
    type Pair: Copy;

    /// The middle cell comes in the middle. `outer` is the one that the next call does not share.
    fn row(outer: V, middle: V, inner: V) -> Self::Row;

    fn pair(upper: Self::Row, lower: Self::Row) -> Self::Pair;

    /// The next state of `cell`, which is in one row of `pair`. `third` is the row on its other side.
    fn next(&self, pair: Self::Pair, third: Self::Row, cell: V) -> V;
}

/// How many of three cells are alive, in binary.
#[derive(Clone, Copy)]
pub(super) struct RowSum<V> {
    ones: V,
    twos: V,
}

impl<V: Vector> RowSum<V> {
    #[inline(always)]
    fn of(outer: V, middle: V, inner: V) -> Self {
        let (ones, twos) = V::add3(outer, middle, inner);
        Self { ones: ones.in_order(), twos: twos.in_order() }
    }
}
