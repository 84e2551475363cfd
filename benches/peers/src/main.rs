//! Runs the `warplife` binary and gol_engines' `SIMDEngine` in turn on the same soups, on one
//! thread, and prints a Markdown table. docs/performance.md has the command.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gol_engines::{GoLEngine, Pattern, PatternFormat, SIMDEngine, Topology};

const ROUNDS: usize = 11;
/// The side of the torus, and the generations as a power of two, which is all that the peer takes.
const CASES: [(u64, u32); 3] = [(1024, 10), (4096, 10), (16384, 8)];

struct Run {
    seconds: f64,
    population: String,
}

fn main() -> Result<()> {
    let warplife = std::env::args().nth(1).context("give the path of the warplife binary")?;
    println!("| torus | generations | warplife | `SIMDEngine` | ratio |\n|---|---|---|---|---|");
    for (side, log_generations) in CASES {
        let generations = 1u64 << log_generations;
        let soup = soup(&warplife, side)?;
        let billions = (side * side * generations) as f64 / 1e9;
        let (mut ours, mut theirs, mut ratios) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            let our_run = run_warplife(&warplife, side, generations)?;
            let their_run = run_peer(&soup, log_generations)?;
            ensure!(our_run.population == their_run.population, "the populations differ at {side}");
            ours.push(billions / our_run.seconds);
            theirs.push(billions / their_run.seconds);
            ratios.push(their_run.seconds / our_run.seconds);
        }
        let [ours, theirs, ratios] = [ours, theirs, ratios].map(median_and_range);
        println!("| {side}² | {generations} | {ours} | {theirs} | {ratios} |");
    }
    Ok(())
}

fn warplife_output(warplife: &str, flags: &str) -> Result<Vec<u8>> {
    let mut command = Command::new(warplife);
    command.args("run --seed 1 --threads 1 --engine dense".split(' ')).args(flags.split(' '));
    let output = command.output().with_context(|| format!("cannot run {warplife}"))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

/// Our soup, without the comments and the torus that the peer does not read.
fn soup(warplife: &str, side: u64) -> Result<Pattern> {
    let rle = String::from_utf8(warplife_output(warplife, &format!("--size {side} -g 0 -o -"))?)?;
    let (_, cells) = rle.split_once(&format!(":T{side},{side}\n")).context("no RLE header")?;
    let rle = format!("x = {side}, y = {side}, rule = B3/S23\n{cells}");
    Pattern::from_format(PatternFormat::RLE, rle.as_bytes())
}

fn run_warplife(warplife: &str, side: u64, generations: u64) -> Result<Run> {
    let output = warplife_output(warplife, &format!("--size {side} -g {generations} --json"))?;
    let report: serde_json::Value = serde_json::from_slice(&output)?;
    Ok(Run {
        seconds: report["seconds"].as_f64().context("no seconds")?,
        population: report["population"].as_str().context("no population")?.into(),
    })
}

fn run_peer(soup: &Pattern, log_generations: u32) -> Result<Run> {
    let mut engine = SIMDEngine::new(4096);
    engine.load_pattern(soup, Topology::Torus)?;
    let start = Instant::now();
    engine.update(log_generations)?;
    let seconds = start.elapsed().as_secs_f64();
    Ok(Run { seconds, population: engine.current_state().population().to_string() })
}

fn median_and_range(mut values: Vec<f64>) -> String {
    values.sort_by(f64::total_cmp);
    format!("{:.1} ({:.1}–{:.1})", values[values.len() / 2], values[0], values[values.len() - 1])
}
