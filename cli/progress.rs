//! Signs of life on standard error: only on a terminal, and only for work of over a second.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use warplife_engine::{Control, Generations, printable};
use warplife_worlds::World;

use crate::terminal::{duration, rounded};

const QUIET: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

/// Advances under a bar with the rate and the time left.
pub fn advance(
    world: &mut dyn World,
    count: &Generations,
    control: &Control,
) -> (warplife_worlds::Result<()>, Duration) {
    let (total, start) = (count.to_f64(), Instant::now());
    let update = |bar: &ProgressBar| {
        let done = control.progress();
        bar.set_position((done / total * STEPS as f64) as u64);
        let rate = done / start.elapsed().as_secs_f64();
        if rate > 0.0 {
            let left = duration((total - done).max(0.0) / rate);
            bar.set_message(format!("{} generations/s, {left} left", rounded(rate)));
        }
    };
    show("[{bar:24}] {percent:>3}%  {wide_msg}", update, || {
        let start = Instant::now();
        (world.advance(count, control), start.elapsed())
    })
}

/// Does work of unknown length beside a spinner.
pub fn spinner<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    show("{spinner} {wide_msg}", |bar| bar.set_message(printable(doing)), work)
}

fn show<T>(template: &str, update: impl Fn(&ProgressBar) + Send, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (working, done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template(template).expect("a valid template");
            let bar = ProgressBar::new(STEPS).with_style(style.progress_chars("=> "));
            let mut wait = QUIET;
            while done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                update(&bar);
                bar.tick();
                wait = TICK;
            }
            // Dropping the bar clears it.
        });
        let _ends_the_bar_when_dropped = working;
        work()
    })
}
