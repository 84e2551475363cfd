//! Whether life lasts, and whether late genomes are fitter than random ones.

use warplife_engine::{Options, grouped};
use warplife_worlds::Result;
use warplife_worlds::colony::Species;

use crate::colony;
use crate::common::{advance, headings, population, row, spread};

const TURNS: u64 = 20_000;
const SPECIES: usize = 20;
/// Longer than a cell lives, so all that are left are descendants.
const TURNS_IN_THE_SANDBOX: u64 = 1000;

pub fn run() -> Result<()> {
    let kinds = ["leaf", "root", "aerial", "wood", "shoot", "seed"];
    headings(
        &[&["`--seed`"], &kinds[..], &["descendants of late genomes", "of random ones"]].concat(),
    );
    for seed in 1..=10 {
        let mut world = colony(256, seed)?;
        advance(&mut *world, TURNS)?;
        let counts = world.stats().into_iter().filter(|it| kinds.contains(&it.name));
        let late = Species::sample(&*world, SPECIES)?;
        let random = Vec::from_iter((0..SPECIES as u64).map(|it| Species::random(100 * seed + it)));
        let cells = [seed.to_string()].into_iter().chain(counts.map(|it| it.to_string()));
        row(cells.chain([descendants(&late)?, descendants(&random)?]));
    }
    Ok(())
}

/// The median and the mean.
fn descendants(all: &[Species]) -> Result<String> {
    let alone = |species: &Species| {
        let mut sandbox = species.sandbox(&Options::default())?;
        advance(&mut *sandbox, TURNS_IN_THE_SANDBOX).map(|()| population(&*sandbox))
    };
    let counts: Vec<f64> = all.iter().map(alone).collect::<Result<_>>()?;
    if counts.is_empty() {
        return Ok("extinct".into());
    }
    let mean = counts.iter().sum::<f64>() / counts.len() as f64;
    Ok(format!("{} ({})", grouped(spread(counts)[1]), grouped(mean.round())))
}
