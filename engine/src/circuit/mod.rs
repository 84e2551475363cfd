//! Rules as logic gates. Every bit of a vector is a different cell.
//!
//! A circuit comes in three stages because neighbouring cells share the first two.

mod life;
mod totalistic;

use life::{Life, TernaryLife};
use totalistic::Totalistic;

use crate::Rule;
use crate::simd::Vector;

/// The circuit for a rule, ready for any vector.
#[derive(Clone, Copy)]
pub(crate) enum RuleCircuit {
    Life,
    Totalistic(totalistic::Coefficients),
}

/// Work that is written once and compiled for each circuit.
pub(crate) trait CircuitJob<V: Vector> {
    type Output;

    fn run_with<C: Circuit<V>>(self, circuit: &C) -> Self::Output;
}

impl RuleCircuit {
    pub fn of(rule: &Rule) -> Self {
        if *rule == Rule::LIFE {
            Self::Life
        } else {
            Self::Totalistic(totalistic::coefficients(rule))
        }
    }

    #[inline(always)]
    pub fn run<V: Vector, J: CircuitJob<V>>(&self, job: J) -> J::Output {
        match self {
            Self::Life if V::HAS_TERNARY => job.run_with(&TernaryLife),
            Self::Life => job.run_with(&Life),
            Self::Totalistic(coefficients) => {
                job.run_with(&Totalistic::new(coefficients, &Totalistic::choices()))
            }
        }
    }
}

pub(crate) trait Circuit<V: Vector> {
    /// What the rule needs to know of two rows of three cells, one above the other.
    type Pair: Copy;

    fn pair(upper: RowSum<V>, lower: RowSum<V>) -> Self::Pair;

    /// The next state of `cell`, which is in one row of `pair`. `third` is the row on its other side.
    fn next(&self, pair: Self::Pair, third: RowSum<V>, cell: V) -> V;
}

/// How many of three cells side by side are alive, in binary.
#[derive(Clone, Copy)]
pub(crate) struct RowSum<V> {
    pub ones: V,
    pub twos: V,
}

impl<V: Vector> RowSum<V> {
    /// `outer` is the cell that the sum next to this one does not share.
    #[inline(always)]
    pub fn of(outer: V, middle: V, inner: V) -> Self {
        let (ones, twos) = V::add3(outer, middle, inner);
        Self { ones, twos }
    }
}
