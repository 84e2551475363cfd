//! The colony's figures in the manual. After `--`, `speed`, `memory` or `evolution` picks a part.

#[path = "../common/mod.rs"]
mod common;
mod evolution;
mod speed;

use warplife_engine::Size;
use warplife_worlds::{Result, Settings, World, colony};

fn main() -> Result<()> {
    common::run(&[
        ("speed", speed::against_copies),
        ("memory", speed::memory),
        ("evolution", evolution::run),
    ])
}

fn colony(side: u64, seed: u64) -> Result<Box<dyn World>> {
    let mut settings = Settings::default();
    (settings.topology, settings.seed) = (Some(Size::new(side, side)?.into()), Some(seed));
    colony::KIND.create(settings)
}
