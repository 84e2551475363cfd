//! Cutting any number of generations into jumps of powers of two.
//!
//! Jumps start small and double, so the low bits of the count are dealt with while the pattern is
//! young. They stop doubling when one takes long, so that an interruption loses little.

use std::time::Duration;

use num_bigint::BigUint;

/// The leaves' own leap. Shorter jumps cost as much, so they are made only if the count needs them.
const FIRST_EXPONENT: u32 = 3;

/// A jump may always take this long, and beyond it this share of the time so far.
const BRIEF: Duration = Duration::from_millis(150);
const SHARE_OF_THE_RUN: u32 = 6;

#[derive(Clone)]
pub(crate) struct Stages {
    /// The exponent of the longest jump that may come next.
    longest: u32,
    spent: Duration,
}

impl Default for Stages {
    fn default() -> Self {
        Self { longest: FIRST_EXPONENT, spent: Duration::ZERO }
    }
}

impl Stages {
    /// The exponent of the next jump. What then remains is a multiple of that jump.
    pub fn next(&self, remaining: &BigUint) -> u32 {
        remaining.trailing_zeros().unwrap_or(0).min(self.longest.into()) as u32
    }

    pub fn took(&mut self, exponent: u32, time: Duration) {
        self.spent += time;
        let allowed = BRIEF.max(self.spent / SHARE_OF_THE_RUN);
        if time <= allowed || exponent < FIRST_EXPONENT {
            self.longest = self.longest.max(exponent + 1);
        }
    }

    /// After a jump that did not fit in memory.
    pub fn stay_below(&mut self, exponent: u32) {
        self.longest = exponent.saturating_sub(1);
    }
}
