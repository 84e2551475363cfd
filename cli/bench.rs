//! `warplife bench`: the dense engine's throughput on fresh soups.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};
use warplife_engine::{
    Density, Engine, Error, Limit, Options, Rule, Simd, Size, Threads, Universe,
};

use crate::terminal::{print, say};
use crate::world_flags::parse_simd;

const SIDES: [u64; 4] = [256, 1024, 4096, 16384];

/// The full table takes about this long on any machine. A narrower one takes less.
const FULL_TABLE: Duration = Duration::from_secs(22);
const DEFAULT_REPEAT: u32 = 3;

/// How long the search for each instruction set's limit takes.
const LIMIT_TIME: Duration = Duration::from_millis(200);

/// A soup is replaced at this age, or as soon as parts of it have settled and are skipped.
const OLDEST_SOUP: u64 = 1000;
/// Generations that are not timed, since they also pay for the system to hand out memory.
const WARM_UP: u64 = 4;

#[derive(Args)]
pub struct Flags {
    /// Only these tori, as in 4096,1000x700 [default: 256,1024,4096,16384]
    #[arg(long, value_name = "WxH", value_delimiter = ',', allow_hyphen_values = true)]
    size: Vec<Size>,

    /// A rule, as in B36/S23 or B2-a/S12
    #[arg(long, value_name = "R", default_value = "B3/S23")]
    rule: Rule,

    /// Only these instruction sets: auto, portable, avx2, avx512 [default: all that the CPU has]
    #[arg(long, value_name = "SET", value_delimiter = ',', value_parser = parse_simd)]
    simd: Vec<Simd>,

    /// Only these numbers of threads [default: 1, 2, 4 and so on, up to all cores]
    #[arg(long, value_name = "N", value_delimiter = ',', allow_hyphen_values = true)]
    threads: Vec<Threads>,

    /// Generations to advance at a time. The viewer takes 1 at low speeds
    #[arg(long, value_name = "N", default_value_t = 60, allow_hyphen_values = true)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..OLDEST_SOUP))]
    step: u64,

    /// Measurements for each row
    #[arg(long, value_name = "N", default_value_t = DEFAULT_REPEAT, allow_hyphen_values = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeat: u32,

    /// Print one JSON object instead of the table
    #[arg(long)]
    json: bool,
}

/// The measurements of one torus with one instruction set and number of threads.
struct Row {
    size: Size,
    options: Options,
    /// Slowest first.
    rates: Vec<f64>,
    /// Of the limit for as many cores as it has threads.
    share_of_limit: Option<f64>,
    /// Over one thread, if that was measured.
    speed_up: Option<f64>,
}

pub fn run(flags: &Flags) -> Result<ExitCode> {
    let default_sizes = SIDES.map(|side| Size::new(side, side).expect("a valid size")).to_vec();
    let (default_sets, default_threads) = (Vec::from_iter(Simd::supported()), doubling_threads());
    let full_rows = default_sizes.len() * default_sets.len() * default_threads.len();
    let time = FULL_TABLE / (full_rows as u32 * DEFAULT_REPEAT);
    let (sizes, sets) =
        (or_default(&flags.size, &default_sizes), or_default(&flags.simd, &default_sets));
    let mut threads = or_default(&flags.threads, &default_threads).to_vec();
    threads.sort();
    threads.dedup();

    // An empty torus costs nothing, and finds a refusal before the table has begun.
    for &size in sizes {
        for &simd in sets {
            for &threads in &threads {
                Universe::empty_with(size, flags.rule.clone(), &dense(simd, threads))?;
            }
        }
    }
    let limit_of = |&simd: &Simd| Limit::measure(&flags.rule, simd, LIMIT_TIME);
    let limits = sets.iter().map(limit_of).collect::<Result<Vec<_>, _>>()?;
    let limits: Vec<(Simd, Option<Limit>)> = sets.iter().copied().zip(limits).collect();
    if !flags.json {
        print_heading(flags, &limits)?;
    }

    let mut results = Vec::new();
    for &size in sizes {
        for &(simd, limit) in &limits {
            let Some(rows) = measure_rows(flags, size, simd, &threads, limit, time)? else {
                say(format!(
                    "{size} is left out: under {} its soup dies or settles within a step",
                    flags.rule
                ));
                break;
            };
            if !flags.json {
                rows.iter().try_for_each(|row| print(row.line()))?;
            }
            results.extend(rows.iter().map(Row::json));
        }
    }
    if flags.json {
        let limits = limits.iter().filter_map(|&(simd, limit)| Some(limit_json(simd, limit?)));
        print(json!({
            "rule": flags.rule.to_string(),
            "step": flags.step,
            "repeat": flags.repeat,
            "limits": Vec::from_iter(limits),
            "results": results,
        }))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn doubling_threads() -> Vec<Threads> {
    let all = Threads::all_cores();
    let fewer = (0..).map_while(|power| Threads::new(1 << power).ok().filter(|&it| it < all));
    fewer.chain([all]).collect()
}

fn or_default<'a, T>(given: &'a [T], default: &'a [T]) -> &'a [T] {
    if given.is_empty() { default } else { given }
}

fn dense(simd: Simd, threads: Threads) -> Options {
    let mut options = Options::default();
    (options.engine, options.simd, options.threads) = (Engine::Dense, simd, threads);
    options
}

/// The numbers of threads take turns, so that a drift in the machine's speed is no speed-up.
fn measure_rows(
    flags: &Flags,
    size: Size,
    simd: Simd,
    threads: &[Threads],
    limit: Option<Limit>,
    time: Duration,
) -> Result<Option<Vec<Row>>, Error> {
    let row = |&threads: &Threads| Row {
        size,
        options: dense(simd, threads),
        rates: Vec::new(),
        share_of_limit: None,
        speed_up: None,
    };
    let mut rows: Vec<Row> = threads.iter().map(row).collect();
    for _ in 0..flags.repeat {
        for row in &mut rows {
            let Some(rate) = measure(flags, size, &row.options, time)? else { return Ok(None) };
            row.rates.push(rate);
            row.rates.sort_by(f64::total_cmp);
        }
    }
    let alone = rows.iter().find(|row| row.options.threads == Threads::ONE).map(Row::median);
    for row in &mut rows {
        let per_thread = row.median() / row.options.threads.get() as f64;
        row.share_of_limit = limit.map(|limit| per_thread / limit.cell_updates_per_second());
        row.speed_up = alone.map(|alone| row.median() / alone);
    }
    Ok(Some(rows))
}

/// Cell updates a second over at least `time`, or `None` if the soup is not active for one step.
fn measure(
    flags: &Flags,
    size: Size,
    options: &Options,
    time: Duration,
) -> Result<Option<f64>, Error> {
    let updates_in_a_step = u128::from(size.cells()) * u128::from(flags.step);
    let (mut updates, mut spent) = (0, Duration::ZERO);
    while spent < time {
        let mut soup =
            Universe::random_with(size, flags.rule.clone(), Density::default(), 1, options)?;
        soup.advance(WARM_UP)?;
        for _ in 0..((OLDEST_SOUP - WARM_UP) / flags.step).max(1) {
            let (before, start) = (soup.cell_updates().unwrap_or(0), Instant::now());
            soup.advance(flags.step)?;
            let taken = start.elapsed();
            let computed = soup.cell_updates().unwrap_or(0).saturating_sub(before);
            if soup.has_skipped() || computed < updates_in_a_step / 10 * 9 {
                break;
            }
            (updates, spent) = (updates + computed.min(updates_in_a_step), spent + taken);
            if spent >= time {
                break;
            }
        }
        if updates == 0 {
            return Ok(None);
        }
    }
    Ok(Some(updates as f64 / spent.as_secs_f64()))
}

fn print_heading(flags: &Flags, limits: &[(Simd, Option<Limit>)]) -> Result<()> {
    let Flags { rule, step, .. } = flags;
    print(format!("{rule} on 40% soups, in steps of {step}, in 10^9 cell updates a second\n"))?;
    for &(simd, limit) in limits {
        print(match limit {
            Some(limit) => format!(
                "one core's limit with {simd}: {:.1} = {:.2} × 10^9 instructions a second ÷ {} × {} cells",
                limit.cell_updates_per_second() / 1e9,
                limit.instructions_per_second / 1e9,
                limit.operations_per_vector,
                limit.cells_per_vector,
            ),
            None => format!(
                "one core's limit with {simd}: unknown, since this rule has no fixed circuit"
            ),
        })?;
    }
    print("\n         size  simd      threads   median  slowest  fastest  of limit  speed-up")
}

fn limit_json(simd: Simd, limit: Limit) -> Value {
    json!({
        "simd": simd.to_string(),
        "instructions_per_second": limit.instructions_per_second,
        "operations_per_vector": limit.operations_per_vector,
        "cells_per_vector": limit.cells_per_vector,
        "cell_updates_per_second": limit.cell_updates_per_second(),
    })
}

impl Row {
    fn median(&self) -> f64 {
        (self.rates[(self.rates.len() - 1) / 2] + self.rates[self.rates.len() / 2]) / 2.0
    }

    /// The median, the slowest and the fastest.
    fn summary(&self) -> [f64; 3] {
        [self.median(), self.rates[0], self.rates[self.rates.len() - 1]]
    }

    fn line(&self) -> String {
        let (size, Options { simd, threads, .. }) = (self.size, &self.options);
        let rates = self.summary().map(|rate| format!("{:9.1}", rate / 1e9)).concat();
        let share = self.share_of_limit.map_or("-".into(), |it| format!("{:.0}%", 100.0 * it));
        let speed_up = self.speed_up.map_or("-".into(), |it| format!("{it:.2}"));
        format!("{size:>13}  {simd:<8}  {threads:>7}{rates}{share:>10}{speed_up:>10}")
    }

    fn json(&self) -> Value {
        let [median, slowest, fastest] = self.summary();
        json!({
            "width": self.size.width(),
            "height": self.size.height(),
            "simd": self.options.simd.to_string(),
            "threads": self.options.threads.get(),
            "cell_updates_per_second": median,
            "slowest": slowest,
            "fastest": fastest,
            "share_of_limit": self.share_of_limit,
            "speed_up": self.speed_up,
        })
    }
}
