//! What the crate's tests share.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Control, Rule, Simd};

/// The same `cases` on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn back_ends() -> impl Iterator<Item = Simd> {
    Simd::supported().chain([Simd::Model512])
}

pub fn rule_of(birth: u16, survival: u16) -> Rule {
    let digits = |counts: u16| -> String {
        (0..=8).filter(|n| counts >> n & 1 == 1).map(|n| n.to_string()).collect()
    };
    format!("B{}/S{}", digits(birth & !1), digits(survival)).parse().unwrap()
}

pub fn rules() -> impl Strategy<Value = Rule> {
    prop_oneof![Just(Rule::LIFE), (0..512u16, 0..512u16).prop_map(|(b, s)| rule_of(b, s))]
}

/// Does `work`, and cancels it once it has reported this many generations.
pub fn cancelled_after<T>(generations: f64, control: &Control, work: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while control.progress() < generations && !control.is_cancelled() {
                std::thread::yield_now();
            }
            control.cancel();
        });
        let result = work();
        control.cancel();
        result
    })
}
