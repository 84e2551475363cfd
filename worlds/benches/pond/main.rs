//! The pond's figures in the manual. After `--`, `speed`, `memory` or `evolution` picks a part.

#[path = "../common/mod.rs"]
mod common;

use common::{advance, cost, headings, population, resident_bytes, row, spread};
use warplife_engine::{Size, Threads, grouped};
use warplife_worlds::pond::{self, Trial};
use warplife_worlds::{Result, Settings, World};

const ROUNDS: usize = 15;

fn main() -> Result<()> {
    // Memory comes first, before a larger pond has left its mark on the heap.
    common::run(&[("memory", memory), ("speed", speed), ("evolution", evolution)])
}

fn pond(size: Option<Size>, seed: u64) -> Result<Box<dyn World>> {
    let mut settings = Settings::default();
    (settings.topology, settings.seed) = (size.map(Size::into), Some(seed));
    settings.options.threads = Threads::ONE;
    pond::KIND.create(settings)
}

/// Two ponds of one age, of which one has a hundred times the area.
fn speed() -> Result<()> {
    headings(&["turn", "few Eos", "ns each", "many Eos", "ns each", "ratio"]);
    let of_side = |side| pond(Some(Size::new(side, side)?), 1);
    let (mut small, mut large, mut now) = (of_side(1470)?, of_side(14_700)?, 0);
    for turn in [0, 1000, 3000] {
        advance(&mut *small, turn - now).and(advance(&mut *large, turn - now))?;
        let [few, many] = [&small, &large].map(|it| grouped(it.population()));
        let rounds = (0..ROUNDS).map(|_| {
            let (mut small, mut large) = (small.fork(), large.fork());
            // The first turn of a fork also has to find room to work in.
            advance(&mut *small, 1).and(advance(&mut *large, 1))?;
            let ([_, of_few], [_, of_many]) = (cost(&mut *small, 20)?, cost(&mut *large, 20)?);
            Ok([1e9 * of_few, 1e9 * of_many, of_many / of_few])
        });
        let rounds: Vec<[f64; 3]> = rounds.collect::<Result<_>>()?;
        let [of_few, of_many, [least, ratio, most]] =
            [0, 1, 2].map(|column| spread(rounds.iter().map(|round| round[column])));
        let ratio = format!("{ratio:.2} ({least:.2}–{most:.2})");
        let [of_few, of_many] = [of_few, of_many].map(|[_, median, _]| format!("{median:.0}"));
        row([grouped(turn), few, of_few, many, of_many, ratio]);
        now = turn;
    }
    Ok(())
}

fn memory() -> Result<()> {
    headings(&["turn", "Eos", "births", "a snapshot, kB", "resident, kB"]);
    let (mut world, mut now) = (pond(None, 1)?, 0u64);
    for turn in [10_000, 100_000, 250_000, 500_000, 750_000, 1_000_000] {
        advance(&mut *world, turn - std::mem::replace(&mut now, turn))?;
        let births = world.stats().into_iter().filter(|it| it.name == "births");
        let sizes = [Some(world.snapshot().memory().0), resident_bytes()];
        let sizes = sizes.map(|bytes| bytes.map_or("unknown".into(), |it| grouped(it / 1000)));
        let counts = [grouped(turn), grouped(world.population())].into_iter();
        row(counts.chain(births.map(|it| it.to_string())).chain(sizes));
    }
    Ok(())
}

fn evolution() -> Result<()> {
    headings(&["`--seed`", "Eos", "own brains", "numb to food", "random brains", "own ÷ random"]);
    for seed in 1..=10 {
        let mut world = pond(None, seed)?;
        advance(&mut *world, 50_000)?;
        let mut cells = vec![seed.to_string(), grouped(population(&*world))];
        if let Ok(Trial { own, numb, random, .. }) = Trial::of(&*world) {
            cells.extend([own, numb, random, own / random].map(|it| format!("{it:.1}")));
        }
        row(cells);
    }
    Ok(())
}
