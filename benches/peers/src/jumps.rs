//! Long jumps beside `bgolly`: the whole process, on one thread with 2 GB.

use std::time::Instant;

use anyhow::{Context, Result};

use crate::measure::{Run, Warplife, check_agreement, median, median_and_range};

const ROUNDS: usize = 3;

/// Each pattern's path and its generations, as a power of two.
pub fn cases() -> impl Iterator<Item = (&'static str, u32)> {
    include_str!("../../../tests/cases/jumps.tsv").lines().filter_map(|line| {
        let (path, rest) = line.split_once("\t2^")?;
        Some((path, rest.split('\t').next()?.parse().ok()?))
    })
}

pub fn compare(warplife: &Warplife) -> Result<()> {
    println!(
        "| pattern | generations | warplife, s | `bgolly`, s | ratio |\n|---|---|---|---|---|"
    );
    let mut logarithms = Vec::new();
    for (path, exponent) in cases() {
        let name = warplife.golly_pattern(path)?;
        print!("| {name} | 2^{exponent} ");
        logarithms.push(row(warplife, name, 1 << exponent, "HashLife")?.ln());
    }
    let mean = logarithms.iter().sum::<f64>() / logarithms.len() as f64;
    println!("| geometric mean | | | | {:.1} |", mean.exp());

    warplife.run("--soup 1024 -g 0 -o soup.rle")?;
    print!("| a 1024² soup, beside QuickLife | 1000 ");
    row(warplife, "soup.rle", 1000, "QuickLife").map(drop)
}

/// Ends a row of the table, and returns its ratio.
fn row(warplife: &Warplife, file: &str, generations: u64, algorithm: &str) -> Result<f64> {
    let (mut ours, mut theirs, mut ratios) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let (our_run, _) =
            warplife.run(&format!("{file} -g {generations} --threads 1 --memory 2000M"))?;
        let their_run = run_bgolly(warplife, file, generations, algorithm)?;
        check_agreement(&our_run, &their_run, file)?;
        ours.push(our_run.seconds);
        theirs.push(their_run.seconds);
        ratios.push(their_run.seconds / our_run.seconds);
    }
    println!("| {:.2} | {:.2} | {} |", median(&ours), median(&theirs), median_and_range(&ratios));
    Ok(median(&ratios))
}

/// In one step, which is its fastest way.
fn run_bgolly(warplife: &Warplife, file: &str, generations: u64, algorithm: &str) -> Result<Run> {
    let flags = format!("-a {algorithm} -M 2000 -m {generations} -i {generations} {file}");
    let start = Instant::now();
    let output = warplife.command("bgolly", &flags).output().context("cannot run bgolly")?;
    let seconds = start.elapsed().as_secs_f64();
    let text = String::from_utf8_lossy(&output.stdout);
    let (_, population) = text.trim_end().rsplit_once(": ").context("bgolly gave no population")?;
    Ok(Run { seconds, population: population.replace(',', "") })
}
