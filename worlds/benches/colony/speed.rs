//! What a turn costs, in time and in memory.

use std::hint::black_box;

use warplife_engine::{Control, grouped};
use warplife_worlds::Result;

use crate::colony;
use crate::common::{advance, cost, headings, population, resident_bytes, row, seconds, spread};

const ROUNDS: usize = 15;

pub fn against_copies() -> Result<()> {
    headings(&[
        "turn",
        "tiles alive",
        "state, MB",
        "a copy, ms",
        "a turn, ms",
        "in copies",
        "ns a living cell",
        "times that at 256²",
    ]);
    let (mut large, mut small) = (colony(1800, 1)?, colony(256, 1)?);
    for turn in [1000, 3000, 10_000] {
        for world in [&mut large, &mut small] {
            let now = world.generation().to_u64().unwrap_or(turn);
            advance(&mut **world, turn - now)?;
        }
        let state = vec![1u8; large.snapshot().memory().0 as usize];
        let (mut copy, mut rounds) = (state.clone(), Vec::new());
        for _ in 0..ROUNDS {
            let copying = seconds(|| {
                (0..4).for_each(|_| black_box(&mut copy).copy_from_slice(black_box(&state)));
                Ok(())
            })? / 4.0;
            let ([a_turn, a_cell], [_, a_near_cell]) =
                (cost(&mut *large, 4)?, cost(&mut *small, 40)?);
            rounds.push([
                1e3 * copying,
                1e3 * a_turn,
                a_turn / copying,
                1e9 * a_cell,
                a_cell / a_near_cell,
            ]);
        }
        let column = |index: usize| {
            let [least, median, most] = spread(rounds.iter().map(|round| round[index]));
            format!("{median:.1} ({least:.1}–{most:.1})")
        };
        let share = format!("{:.0}%", 100.0 * population(&*large) / 1800.0 / 1800.0);
        let megabytes = (state.len() / 1_000_000).to_string();
        row([grouped(turn), share, megabytes].into_iter().chain((0..5).map(column)));
    }
    Ok(())
}

pub fn memory() -> Result<()> {
    headings(&["turns", "allocations", "resident afterwards, MB"]);
    let (mut world, mut from) = (colony(1800, 1)?, 0u64);
    for to in [1, 100, 1000, 2000, 5000, 10_000, 15_000, 20_000] {
        let (turns, control, mut outcome) = ((to - from).into(), Control::new(), Ok(()));
        let counted = allocation_counter::measure(|| outcome = world.advance(&turns, &control));
        outcome?;
        let turns = format!("{}–{}", grouped(std::mem::replace(&mut from, to)), grouped(to));
        let resident = resident_bytes().map_or("unknown".into(), |it| (it / 1_000_000).to_string());
        row([turns, counted.count_total.to_string(), resident]);
    }
    Ok(())
}
