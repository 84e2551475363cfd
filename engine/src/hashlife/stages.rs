//! Cutting any number of generations into jumps of powers of two.
//!
//! Jumps start small and double, so the low bits of the count are dealt with while the pattern is
//! young. They stop doubling when one takes long, so that an interruption loses little.

use std::time::Duration;

use num_bigint::BigUint;

/// The leaves' own leap. Shorter jumps cost as much, so they are made only if the count needs them.
const FIRST_EXPONENT: u64 = 3;

/// A jump may always take this long, and beyond it this share of the time so far.
const BRIEF: Duration = Duration::from_millis(150);
const SHARE_OF_THE_RUN: u32 = 6;

#[derive(Clone, Default)]
pub(crate) struct Stages {
    /// The longest jump that may come next, as an exponent above the first.
    doublings: i64,
    spent: Duration,
}

impl Stages {
    /// The exponent of the next jump. What then remains is a multiple of that jump.
    pub fn next(&self, remaining: &BigUint) -> u32 {
        let longest = FIRST_EXPONENT.saturating_add_signed(self.doublings);
        remaining.trailing_zeros().unwrap_or(0).min(longest) as u32
    }

    pub fn took(&mut self, exponent: u32, time: Duration) {
        self.spent += time;
        let allowed = BRIEF.max(self.spent / SHARE_OF_THE_RUN);
        if time <= allowed || u64::from(exponent) < FIRST_EXPONENT {
            self.doublings = self.doublings.max(i64::from(exponent) + 1 - FIRST_EXPONENT as i64);
        }
    }

    /// After a jump that did not fit in memory.
    pub fn stay_below(&mut self, exponent: u32) {
        self.doublings = i64::from(exponent) - 1 - FIRST_EXPONENT as i64;
    }
}
