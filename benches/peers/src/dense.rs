//! The dense engine beside gol_engines' `SIMDEngine`: stepping only, on one thread.

use std::time::Instant;

use anyhow::{Context, Result};
use gol_engines::{GoLEngine, Pattern, PatternFormat, SIMDEngine, Topology};

use crate::measure::{Run, Warplife, check_agreement, median_and_range};

const ROUNDS: usize = 11;
/// The side of the torus, and the generations as a power of two, which is all that the peer takes.
const CASES: [(u64, u32); 3] = [(1024, 10), (4096, 10), (16384, 8)];

pub fn compare(warplife: &Warplife) -> Result<()> {
    println!("| torus | generations | warplife | `SIMDEngine` | ratio |\n|---|---|---|---|---|");
    for (side, log_generations) in CASES {
        let generations = 1u64 << log_generations;
        let flags = format!("--size {side} -g {generations} --threads 1 --engine dense");
        let soup = soup(warplife, side)?;
        let billions = (side * side * generations) as f64 / 1e9;
        let (mut ours, mut theirs, mut ratios) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            let (our_run, report) = warplife.run(&flags)?;
            let their_run = run_peer(&soup, log_generations)?;
            check_agreement(&our_run, &their_run, &flags)?;
            let seconds = report["seconds"].as_f64().context("no seconds")?;
            ours.push(billions / seconds);
            theirs.push(billions / their_run.seconds);
            ratios.push(their_run.seconds / seconds);
        }
        let [ours, theirs, ratios] = [ours, theirs, ratios].map(|values| median_and_range(&values));
        println!("| {side}² | {generations} | {ours} | {theirs} | {ratios} |");
    }
    Ok(())
}

/// Our soup, without the comments and the torus that the peer does not read.
fn soup(warplife: &Warplife, side: u64) -> Result<Pattern> {
    warplife.run(&format!("--size {side} -g 0 -o soup.rle"))?;
    let rle = std::fs::read_to_string(warplife.file("soup.rle"))?;
    let (_, cells) = rle.split_once(&format!(":T{side},{side}\n")).context("no RLE header")?;
    let rle = format!("x = {side}, y = {side}, rule = B3/S23\n{cells}");
    Pattern::from_format(PatternFormat::RLE, rle.as_bytes())
}

fn run_peer(soup: &Pattern, log_generations: u32) -> Result<Run> {
    let mut engine = SIMDEngine::new(4096);
    engine.load_pattern(soup, Topology::Torus)?;
    let start = Instant::now();
    engine.update(log_generations)?;
    let seconds = start.elapsed().as_secs_f64();
    Ok(Run { seconds, population: engine.current_state().population().to_string() })
}
