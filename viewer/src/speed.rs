//! How fast the world runs.

use std::fmt;
use std::time::Duration;

use warplife_engine::{Generations, grouped};

const RATES: [u32; 10] = [1, 2, 5, 10, 20, 30, 60, 120, 300, 600];
const HIGHEST_POWER: u16 = 1000;

/// An engine that skips would otherwise double its step for ever.
const LONGEST_STEP_FLAT_OUT: f64 = 65536.0;

/// From the slowest to the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    /// At most so many generations a second.
    PerSecond(u32),
    /// As many generations as fit in a frame's time.
    FlatOut,
    /// 2 to this power generations for each frame, however long that takes.
    PerFrame(u16),
}

impl Default for Speed {
    fn default() -> Self {
        Self::PerSecond(30)
    }
}

impl Speed {
    pub(crate) fn menu() -> impl Iterator<Item = Self> {
        let powers = [4, 8, 12, 16, 20, 32, 64].map(Self::PerFrame);
        RATES.map(Self::PerSecond).into_iter().chain([Self::FlatOut]).chain(powers)
    }

    /// Powers of two begin above `flat_out`, the generations that a frame has when flat out.
    pub(crate) fn faster(self, flat_out: u64) -> Self {
        match self {
            Self::PerSecond(own) => {
                RATES.into_iter().find(|&rate| rate > own).map_or(Self::FlatOut, Self::PerSecond)
            }
            Self::FlatOut => Self::PerFrame(flat_out.max(1).ilog2() as u16 + 1),
            Self::PerFrame(power) => Self::PerFrame(HIGHEST_POWER.min(power + 1)),
        }
    }

    pub(crate) fn slower(self, flat_out: u64) -> Self {
        match self {
            Self::PerSecond(own) => {
                Self::PerSecond(RATES.into_iter().rfind(|&rate| rate < own).unwrap_or(own))
            }
            Self::FlatOut => Self::PerSecond(RATES[RATES.len() - 1]),
            Self::PerFrame(power) if u32::from(power) <= flat_out.max(1).ilog2() + 1 => {
                Self::FlatOut
            }
            Self::PerFrame(power) => Self::PerFrame(power - 1),
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::PerSecond(rate) => write!(f, "{rate} a second"),
            Self::FlatOut => write!(f, "Flat out"),
            Self::PerFrame(power @ ..=13) => write!(f, "{} a frame", grouped(1 << power)),
            Self::PerFrame(power) => write!(f, "2^{power} a frame"),
        }
    }
}

/// The frames a second to aim at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FrameRate(pub u32);

impl FrameRate {
    pub const HIGHEST: u32 = 240;

    fn frame(self) -> Duration {
        Duration::from_secs(1) / self.0
    }
}

impl Default for FrameRate {
    fn default() -> Self {
        Self(60)
    }
}

/// Cuts a speed into steps.
pub(crate) struct Pace {
    pub frame_rate: FrameRate,
    flat_out: f64,
    is_measured: bool,
}

impl Pace {
    pub fn new() -> Self {
        Self { frame_rate: FrameRate::default(), flat_out: 1.0, is_measured: false }
    }

    /// The generations that a frame has when flat out. Until that is known, those of the highest rate.
    pub fn flat_out(&self) -> u64 {
        if self.is_measured {
            self.flat_out as u64
        } else {
            (RATES[RATES.len() - 1] / self.frame_rate.0).into()
        }
    }

    /// The generations of the next step, and the least time from its start to that of the next.
    pub fn step(&self, speed: Speed) -> (Generations, Duration) {
        match speed {
            Speed::PerSecond(rate) => {
                let count = rate.div_ceil(self.frame_rate.0).max(1);
                (u64::from(count).into(), Duration::from_secs(count.into()) / rate.max(1))
            }
            Speed::FlatOut if self.flat_out < LONGEST_STEP_FLAT_OUT => {
                (self.step_flat_out().into(), Duration::ZERO)
            }
            Speed::FlatOut => (self.step_flat_out().into(), self.frame_rate.frame()),
            Speed::PerFrame(power) => (Generations::pow2(power), self.frame_rate.frame()),
        }
    }

    /// Long steps are a multiple of the common periods, so that a world can skip what has settled.
    fn step_flat_out(&self) -> u64 {
        const PERIODS: u64 = 60;
        let count = self.flat_out as u64;
        if (2 * PERIODS..100 * PERIODS).contains(&count) {
            count / PERIODS * PERIODS
        } else {
            count
        }
    }

    /// After a step flat out. However slow the rest of a frame is, stepping gets half of the time.
    pub fn measured(&mut self, stepping: Duration, rest: Duration) {
        let wanted = self.frame_rate.frame().saturating_sub(rest).max(rest).as_secs_f64();
        let change = (wanted / stepping.as_secs_f64().max(1e-9)).clamp(0.1, 2.0);
        // A damped rise keeps one quick step from making the next one late.
        let change = if (1.0..1.5).contains(&change) { change.sqrt() } else { change };
        self.is_measured = true;
        let stepped = self.step_flat_out() as f64 + self.flat_out.fract();
        self.flat_out = (stepped * change).clamp(1.0, LONGEST_STEP_FLAT_OUT);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ladder_rises_from_one_a_second_and_comes_down_the_same_way() {
        let up: Vec<_> =
            std::iter::successors(Some(Speed::PerSecond(1)), |it| Some(it.faster(130)))
                .take(13)
                .collect();
        assert_eq!(
            up[9..],
            [Speed::PerSecond(600), Speed::FlatOut, Speed::PerFrame(8), Speed::PerFrame(9)]
        );
        assert!(up.windows(2).all(|pair| pair[1].slower(130) == pair[0]));
        assert_eq!(up[0].slower(130), up[0]);
        assert_eq!(Speed::PerFrame(1000).faster(1), Speed::PerFrame(1000));
    }

    #[test]
    fn steps_add_up_to_their_rate() {
        for rate in RATES {
            let (count, period) = Pace::new().step(Speed::PerSecond(rate));
            assert_eq!((count.to_f64() / period.as_secs_f64()).round(), f64::from(rate));
        }
    }

    #[test]
    fn a_lower_frame_rate_makes_longer_steps() {
        let mut pace = Pace { frame_rate: FrameRate(5), ..Pace::new() };
        let frame = Duration::from_millis(200);
        assert_eq!(pace.step(Speed::PerSecond(30)), (6.into(), frame));
        assert_eq!(pace.step(Speed::PerFrame(4)), (16.into(), frame));
        for _ in 0..50 {
            let count = pace.step(Speed::FlatOut).0.to_u64().unwrap();
            pace.measured(Duration::from_millis(10 * count), Duration::from_millis(5));
        }
        assert!((19..=20).contains(&pace.step(Speed::FlatOut).0.to_u64().unwrap()));
    }

    #[test]
    fn flat_out_fills_a_frame_with_steady_steps() {
        // There is time for 48, 146 and 366 generations.
        for (micros, expected) in [(300, 48..=49), (100, 120..=120), (40, 300..=360)] {
            let mut pace = Pace::new();
            for frame in 0..50 {
                let count = pace.step(Speed::FlatOut).0.to_u64().unwrap();
                assert!(frame < 40 || expected.contains(&count), "{count}");
                pace.measured(Duration::from_micros(micros * count), Duration::from_millis(2));
            }
        }
    }
}
