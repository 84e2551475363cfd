//! `--engine auto` beside the two fixed engines: the whole process, on all cores.

use std::time::Duration;

use anyhow::Result;

use crate::jumps;
use crate::measure::{Warplife, check_agreement, median};

const ROUNDS: usize = 5;
const GOSPER_GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$\
    10bo5bo7bo$11bo3bo$12b2o!";

const CASES: [&str; 11] = [
    "--size 4096 -g 1000",
    "--size 4096 -g 10000",
    "--size 1024 -g 1e18",
    "--soup 1024 -g 1000",
    "--soup 1024 -g 5000",
    "--soup 1024 -g 2^40",
    "--soup 256 --rule B34/S34 -g 5000",
    "aged.rle -g 1000",
    "gun.rle -g 10000",
    "gun.rle -g 2^100",
    "gun.rle --size 4096 -g 1e6",
];

pub fn compare(warplife: &Warplife) -> Result<()> {
    std::fs::write(warplife.file("gun.rle"), GOSPER_GUN)?;
    warplife.run("--soup 2048 -g 1000 -o aged.rle")?;
    println!(
        "| run | `auto`, s | better fixed engine | its time, s | ratio |\n|---|---|---|---|---|"
    );
    for flags in CASES {
        row(warplife, flags, ROUNDS)?;
    }
    for (path, exponent) in jumps::cases() {
        row(warplife, &format!("{} -g 2^{exponent}", warplife.golly_pattern(path)?), 1)?;
    }
    Ok(())
}

fn row(warplife: &Warplife, flags: &str, rounds: usize) -> Result<()> {
    let (mut auto, mut fixed) = (Vec::new(), [("dense", Vec::new()), ("hashlife", Vec::new())]);
    for _ in 0..rounds {
        let (auto_run, _) = warplife.run(flags)?;
        // One of the two may never finish.
        let limit = Duration::from_secs_f64(2.0 * auto_run.seconds + 0.1);
        for (engine, times) in &mut fixed {
            let run = warplife.try_run(&format!("{flags} --engine {engine}"), limit)?;
            run.iter().try_for_each(|(run, _)| check_agreement(&auto_run, run, flags))?;
            times.push(run.map_or(f64::INFINITY, |(run, _)| run.seconds));
        }
        auto.push(auto_run.seconds);
    }
    let [dense, hashlife] = fixed.map(|(engine, times)| (engine, median(&times)));
    let ((engine, best), auto) =
        (if dense.1 < hashlife.1 { dense } else { hashlife }, median(&auto));
    if best.is_finite() {
        println!("| `{flags}` | {auto:.3} | {engine} | {best:.3} | {:.2} |", auto / best);
    } else {
        println!("| `{flags}` | {auto:.3} | neither in twice the time | | under 0.5 |");
    }
    Ok(())
}
