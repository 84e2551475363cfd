//! How long a soup's parent takes to find, and how thin it gets. `docs/experiments.md` has the figures.

use std::time::Instant;

use warplife_engine::{Control, Density, Generations, Rule, Size, Universe};
use warplife_lab::predecessor::{Search, Verdict};

const SOUPS: u64 = 40;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cells = |it: &Universe| Generations::from(it.population()).to_f64();
    println!(
        "| search | median, s | 9 in 10, s | slowest, s | mean cells | of the soup's own parent |"
    );
    println!("|---|---|---|---|---|---|");
    for (name, thins) in [("any", false), ("`--thin`", true)] {
        let (mut search, mut times, mut found, mut own) = (Search::default(), Vec::new(), 0.0, 0.0);
        search.thins = thins;
        for seed in 1..=SOUPS {
            let mut soup =
                Universe::random(Size::new(20, 20)?, Rule::LIFE, Density::default(), seed)?;
            soup.advance(4)?;
            own += cells(&soup) / SOUPS as f64;
            soup.advance(1)?;
            let start = Instant::now();
            let Verdict::Found(parent) = search.run(&soup, &Control::new())? else {
                return Err(format!("seed {seed} has a parent").into());
            };
            times.push(start.elapsed().as_secs_f64());
            found += cells(&parent.cells) / SOUPS as f64;
        }
        times.sort_by(f64::total_cmp);
        let [median, most, all] = [5, 9, 10].map(|tenths| times[times.len() * tenths / 10 - 1]);
        println!("| {name} | {median:.2} | {most:.2} | {all:.1} | {found:.0} | {own:.0} |");
    }
    Ok(())
}
