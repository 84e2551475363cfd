//! The colony's figures in the manual. After `--`, `speed`, `memory` or `evolution` picks a part.

mod evolution;
mod speed;

use warplife_engine::{Control, Size};
use warplife_worlds::{Result, Settings, World, colony};

type Part = fn() -> Result<()>;

const PARTS: [(&str, Part); 3] =
    [("speed", speed::against_copies), ("memory", speed::memory), ("evolution", evolution::run)];

fn main() -> Result<()> {
    let named = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    let is_wanted = |name: &str| named.is_empty() || named.iter().any(|it| it == name);
    PARTS.iter().filter(|(name, _)| is_wanted(name)).try_for_each(|(_, part)| part())
}

fn colony(side: u64, seed: u64) -> Result<Box<dyn World>> {
    let mut settings = Settings::default();
    (settings.topology, settings.seed) = (Some(Size::new(side, side)?.into()), Some(seed));
    colony::KIND.create(settings)
}

fn advance(world: &mut dyn World, turns: u64) -> Result<()> {
    world.advance(&turns.into(), &Control::new())
}

fn population(world: &dyn World) -> f64 {
    u64::try_from(world.population()).map_or(f64::MAX, |cells| cells as f64)
}

/// The least, the median and the most.
fn spread(values: impl IntoIterator<Item = f64>) -> [f64; 3] {
    let mut sorted = Vec::from_iter(values);
    sorted.sort_by(f64::total_cmp);
    [0, sorted.len() / 2, sorted.len() - 1].map(|place| sorted[place])
}

fn row(cells: impl IntoIterator<Item = String>) {
    println!("| {} |", Vec::from_iter(cells).join(" | "));
}

fn headings(names: &[&str]) {
    println!("\n| {} |\n|{}", names.join(" | "), "---|".repeat(names.len()));
}
