//! `--engine auto` beside the two fixed engines: the whole process, on all cores.

use std::time::Duration;

use anyhow::Result;

use crate::jumping;
use crate::manual::Table;
use crate::programs::Programs;
use crate::series::Series;

const TURNS: usize = 5;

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

pub fn compare(programs: &Programs) -> Result<String> {
    programs.warplife("--soup 2048 -g 1000 -o aged.rle")?;
    let mut table =
        Table::new(&["run", "`auto`, s", "better fixed engine", "its time, s", "ratio"]);
    for flags in CASES {
        table.row(row(programs, flags, TURNS)?);
    }
    for (path, exponent) in jumping::known_cases() {
        if let Some(file) = programs.golly_pattern(path) {
            table.row(row(programs, &format!("{file} -g 2^{exponent}"), 1)?);
        }
    }
    Ok(table.0)
}

fn row(programs: &Programs, flags: &str, turns: usize) -> Result<[String; 5]> {
    let (mut auto, mut fixed) =
        (Series::default(), ["dense", "hashlife"].map(|it| (it, Series::default())));
    for _ in 0..turns {
        let auto_run = programs.warplife(flags)?;
        // One of the two may never finish.
        let limit = Duration::from_secs_f64(2.0 * auto_run.seconds + 0.1);
        for (engine, times) in &mut fixed {
            let run = programs.warplife_within(&format!("{flags} --engine {engine}"), limit)?;
            run.iter().try_for_each(|run| run.check_agreement(&auto_run.population()?, flags))?;
            times.add(run.map_or(f64::INFINITY, |run| run.seconds));
        }
        auto.add(auto_run.seconds);
    }
    let [dense, hashlife] = fixed;
    let (engine, best) = if dense.1.median() < hashlife.1.median() { dense } else { hashlife };
    let (run, seconds) = (format!("`{flags}`"), auto.short(3));
    Ok(if best.median().is_some_and(f64::is_finite) {
        [run, seconds, engine.into(), best.short(3), auto.over(&best).short(2)]
    } else {
        [run, seconds, "neither in twice the time".into(), String::new(), "under 0.5".into()]
    })
}
