//! Runs one of gol_engines' engines, and prints the seconds and the population as JSON.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use gol_engines::{
    GoLEngine, HashLifeEngineAsync, HashLifeEngineSync, Pattern, SIMDEngine, Topology,
    WORKER_THREADS,
};

const USAGE: &str = "usage: gol simd|hashlife-st|hashlife FILE EXPONENT MEGABYTES";

/// A jump that takes longer is given up, and the answer is then `null`.
const LONGEST_JUMP: Duration = Duration::from_secs(25);

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, file, exponent, megabytes] = &arguments[..] else { bail!(USAGE) };
    let (exponent, megabytes) = (exponent.parse()?, megabytes.parse()?);
    WORKER_THREADS.store(std::thread::available_parallelism()?.get() as u32, Relaxed);

    // Its HashLife clears the whole table here. That goes with the limit, and so is not timed.
    let (mut engine, topology): (Box<dyn GoLEngine>, _) = match name.as_str() {
        "simd" => (Box::new(SIMDEngine::new(megabytes)), Topology::Torus),
        "hashlife-st" => (Box::new(HashLifeEngineSync::new(megabytes)), Topology::Unbounded),
        "hashlife" => (Box::new(HashLifeEngineAsync::new(megabytes)), Topology::Unbounded),
        _ => bail!(USAGE),
    };
    engine.load_pattern(&Pattern::from_file(file)?, topology)?;
    if name != "simd" {
        std::thread::spawn(|| {
            std::thread::sleep(LONGEST_JUMP);
            println!("null");
            std::process::exit(0);
        });
    }
    let start = Instant::now();
    engine.update(exponent)?;
    let seconds = start.elapsed().as_secs_f64();
    let population = engine.current_state().population().to_string();
    println!("{}", serde_json::json!({ "seconds": seconds, "population": population }));
    Ok(())
}
