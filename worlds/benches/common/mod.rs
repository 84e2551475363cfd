//! What the benchmarks of all worlds need: timing, memory and tables.

use std::time::Instant;

use sysinfo::{ProcessesToUpdate, System};
use warplife_engine::Control;
use warplife_worlds::{Result, World};

pub type Part = (&'static str, fn() -> Result<()>);

/// Those that are named on the command line, or else all.
pub fn run(parts: &[Part]) -> Result<()> {
    let named = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    let is_wanted = |name: &str| named.is_empty() || named.iter().any(|it| it == name);
    parts.iter().filter(|(name, _)| is_wanted(name)).try_for_each(|(_, part)| part())
}

pub fn advance(world: &mut dyn World, turns: u64) -> Result<()> {
    world.advance(&turns.into(), &Control::new())
}

pub fn population(world: &dyn World) -> f64 {
    u64::try_from(world.population()).map_or(f64::MAX, |cells| cells as f64)
}

pub fn seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64())
}

/// The seconds for a turn, and for one of the population.
pub fn cost(world: &mut dyn World, turns: u64) -> Result<[f64; 2]> {
    let before = world.updates().unwrap_or(0);
    let time = seconds(|| advance(world, turns))?;
    Ok([time / turns as f64, time / (world.updates().unwrap_or(0) - before) as f64])
}

pub fn resident_bytes() -> Option<u64> {
    let (mut system, own) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_processes(ProcessesToUpdate::Some(&[own]), false);
    Some(system.process(own)?.memory())
}

/// The least, the median and the most.
pub fn spread(values: impl IntoIterator<Item = f64>) -> [f64; 3] {
    let mut sorted = Vec::from_iter(values);
    sorted.sort_by(f64::total_cmp);
    [0, sorted.len() / 2, sorted.len() - 1].map(|place| sorted[place])
}

pub fn row(cells: impl IntoIterator<Item = String>) {
    println!("| {} |", Vec::from_iter(cells).join(" | "));
}

pub fn headings(names: &[&str]) {
    println!("\n| {} |\n|{}", names.join(" | "), "---|".repeat(names.len()));
}
