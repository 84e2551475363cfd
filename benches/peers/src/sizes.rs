//! The dense engine beside itself: by size and threads, in single steps, and on quiet tori.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::manual::Table;
use crate::programs::{Programs, cores};
use crate::series::Series;

const TURNS: usize = 7;
const SIZES: [&str; 7] =
    ["100x100", "256x256", "1024x1024", USUAL, "10007x9973", "16384x16384", HUGE];
const USUAL: &str = "4096x4096";
const HUGE: &str = "65536x65536";
const QUIET_GENERATIONS: f64 = 1e4;

#[derive(Clone, Default)]
struct OfASize {
    rate: Series,
    percent_of_limit: Series,
    speed_up: Series,
}

pub fn compare(programs: &Programs) -> Result<String> {
    programs.warplife(&format!("--size {USUAL} -g 30000 --engine dense -o settled.rle"))?;
    let mut sizes: [OfASize; SIZES.len()] = Default::default();
    let [mut limit, mut single, mut apart, mut gun, mut settled]: [Series; 5] = Default::default();
    for _ in 0..TURNS {
        for (size, found) in SIZES.into_iter().zip(&mut sizes) {
            let report = programs.bench(&format!("--size {size} --threads 1,{}", cores()))?;
            let rows = report["results"].as_array().context("no results")?;
            found.rate.add(rate(&report)?);
            found.percent_of_limit.add(rows[0]["share_of_limit"].as_f64().map(|it| 100.0 * it));
            found.speed_up.add(rows[rows.len() - 1]["speed_up"].as_f64());
            if size == USUAL {
                limit.add(
                    report["limits"][0]["cell_updates_per_second"].as_f64().map(|it| it / 1e9),
                );
                single
                    .add(rate(&programs.bench(&format!("--size {USUAL} --threads 1 --step 1"))?)?);
                apart.add(rate_of_separate_processes(programs)?);
            }
        }
        gun.add(quiet_rate(programs, &format!("gun.rle --size {HUGE}"))?);
        settled.add(quiet_rate(programs, "settled.rle")?);
    }

    let rate_at =
        |size| &sizes[SIZES.iter().position(|&it| it == size).expect("it is listed")].rate;
    let speed_up = format!("speed-up on {} threads", cores());
    let mut table = Table::new(&["torus", "one thread", "% of the limit", "over 4096²", &speed_up]);
    for (size, OfASize { rate, percent_of_limit, speed_up }) in SIZES.into_iter().zip(&sizes) {
        let relative = format!("{:.2}", rate.over(rate_at(USUAL)));
        let (percent, speed_up) = (format!("{percent_of_limit:.0}"), format!("{speed_up:.2}"));
        table.row([size.replace('x', "×"), rate.to_string(), percent, relative, speed_up]);
    }
    let mut others = Table::new(&["case", "over the soup's rate on one thread"]);
    for (case, rate, size, decimals) in [
        (&format!("4096², as {} separate processes", cores())[..], apart, USUAL, 2),
        ("4096², one generation at a time", single, USUAL, 2),
        ("4096², generations 30,000 to 40,000 of the soup", settled, USUAL, 0),
        ("65536², 10,000 generations of a Gosper gun", gun, HUGE, 0),
    ] {
        others.row([case.into(), format!("{:.decimals$}", rate.over(rate_at(size)))]);
    }
    Ok(format!(
        "The limit of one core is {limit}. Over {TURNS} turns:\n\n{}\n{}",
        table.0, others.0
    ))
}

fn rate(report: &Value) -> Result<f64> {
    Ok(report["results"][0]["cell_updates_per_second"].as_f64().context("no rate")? / 1e9)
}

/// What the machine gives to work that shares nothing, and so the most that threads can get.
fn rate_of_separate_processes(programs: &Programs) -> Result<f64> {
    std::thread::scope(|scope| {
        let bench = || rate(&programs.bench(&format!("--size {USUAL} --threads 1"))?);
        let processes: Vec<_> = (0..cores()).map(|_| scope.spawn(bench)).collect();
        processes.into_iter().map(|process| process.join().expect("it does not panic")).sum()
    })
}

fn quiet_rate(programs: &Programs, start: &str) -> Result<f64> {
    let run =
        programs.warplife(&format!("{start} -g {QUIET_GENERATIONS} --engine dense --threads 1"))?;
    Ok(run.json()?["cell_updates_per_second"].as_f64().context("no rate")? / 1e9)
}
