//! `--checkpoint`: advancing in legs, with a save after each.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use warplife_engine::{Control, Generations, InvalidValue};
use warplife_worlds::{Result, World};

pub fn parse_interval(text: &str) -> Result<Duration, InvalidValue> {
    let seconds = text.trim().parse().ok().filter(|seconds| (0.001..=1e9).contains(seconds));
    let refuse =
        || InvalidValue::new(text, "a time between checkpoints", "give seconds, from 0.001 to 1e9");
    seconds.map(Duration::from_secs_f64).ok_or_else(refuse)
}

/// Advances by `count`, and calls `save` after each `interval` of that. Also returns the time that
/// went to advancing.
pub fn advance(
    world: &mut dyn World,
    count: &Generations,
    control: &Control,
    interval: Duration,
    mut save: impl FnMut(&dyn World),
) -> (Result<()>, Duration) {
    let goal = world.generation().as_biguint() + count.as_biguint();
    let (mut time, mut leg) = (Duration::ZERO, interval);
    loop {
        let (from, start, part) = (world.generation(), Instant::now(), control.part());
        let remaining = Generations::from(&goal - from.as_biguint());
        let outcome = cancelled_after(leg, &part, || world.advance(&remaining, &part));
        time += start.elapsed();
        if control.is_cancelled() || !outcome.as_ref().is_err_and(|error| error.is_cancelled()) {
            return (outcome, time);
        }
        // A cancel loses the generations under way, so a leg has to be longer than those take.
        if world.generation() == from {
            leg = leg.saturating_mul(2);
        } else {
            save(world);
        }
    }
}

fn cancelled_after<T>(time: Duration, control: &Control, work: impl FnOnce() -> T) -> T {
    let (working, done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            if done.recv_timeout(time) == Err(RecvTimeoutError::Timeout) {
                control.cancel();
            }
        });
        let _ends_the_timer_when_dropped = working;
        work()
    })
}
