//! `warplife run`.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use clap::Args;
use warplife_engine::Generations;
use warplife_worlds::{Registry, World};

use crate::failure::{INTERRUPTED, WrongFlags, is_closed_pipe};
use crate::interrupt::Interrupts;
use crate::output::{Output, OutputFlags};
use crate::report::Report;
use crate::terminal::{self, grouped, say};
use crate::world_flags::WorldFlags;
use crate::{checkpoint, progress};

#[derive(Args)]
pub struct Flags {
    /// How far to advance, exactly: 1000, 1_000_000, 1e18, 2^100
    #[arg(short, long, value_name = "N", allow_hyphen_values = true)]
    generations: Generations,

    /// Also write OUT after every so many seconds, so that a run that is killed can be continued
    #[arg(long, value_name = "SECONDS", requires = "output", value_parser = checkpoint::parse_interval, allow_hyphen_values = true)]
    checkpoint: Option<Duration>,

    /// Print one JSON object instead of the summary
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    world: WorldFlags,

    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(flags: &Flags, registry: &Registry) -> Result<ExitCode> {
    let output = flags.output.output()?;
    let output_takes_stdout = output.as_ref().is_some_and(Output::is_standard_output);
    if flags.json && output_takes_stdout {
        bail!(WrongFlags("--json and -o - cannot both have standard output".into()));
    }
    if flags.checkpoint.is_some() && output.as_ref().is_some_and(Output::is_stream) {
        bail!(WrongFlags("--checkpoint needs -o to be a file that can be replaced".into()));
    }
    let interrupts = Interrupts::catch()?;
    output.iter().try_for_each(Output::check_path)?;

    // Reading may wait for ever, but random cells take seconds at most.
    if output.is_some() && flags.world.file.is_none() {
        interrupts.wait_for_the_result();
    }
    let mut world = progress::spinner("making the world", || flags.world.create(registry))?;
    interrupts.wait_for_the_result();
    world.warnings().iter().for_each(|warning| say(format!("warning: {warning}")));
    output.iter().try_for_each(|output| output.check_picture(&*world))?;

    let start = world.generation();
    let (outcome, time) = progress::bar(&flags.generations, &interrupts.control, || {
        advance(&mut *world, flags, output.as_ref(), &interrupts)
    });
    let interrupted = outcome.as_ref().is_err_and(|error| error.is_cancelled());
    if interrupted {
        let writing = output.as_ref().map_or("", |_| "; saving it (Ctrl-C again abandons that)");
        say(format!("interrupted at generation {}{writing}", grouped(world.generation())));
    }

    // Even after a failure the world stands at a whole generation, which is worth keeping.
    let has_advanced = world.generation() != start;
    let saved = output.map(|output| output.write(&*world, has_advanced, &interrupts)).transpose();
    let reported = match outcome {
        Err(error) if !interrupted => {
            let place = format!("stopped at generation {}", grouped(world.generation()));
            let place = match saved {
                Ok(Some(saved)) => format!("{place}, which is saved in {saved}"),
                Ok(None) => place,
                Err(error) => format!("{place} ({error:#})"),
            };
            return Err(anyhow::Error::from(error).context(place));
        }
        _ => saved.and_then(|saved| {
            let file = flags.world.file.as_deref();
            let report = Report { world: &*world, file, start, time, interrupted, saved };
            match (flags.json, output_takes_stdout) {
                (true, _) => terminal::print(report.json()),
                (false, false) => terminal::print(report.summary()),
                (false, true) => {
                    report.summary().lines().for_each(say);
                    Ok(())
                }
            }
        }),
    };
    reported.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })?;
    Ok(if interrupts.control.is_cancelled() { INTERRUPTED.into() } else { ExitCode::SUCCESS })
}

/// Also returns the time that went to advancing.
fn advance(
    world: &mut dyn World,
    flags: &Flags,
    output: Option<&Output>,
    interrupts: &Interrupts,
) -> (warplife_worlds::Result<()>, Duration) {
    let (count, control, start) = (&flags.generations, &interrupts.control, Instant::now());
    let Some((interval, output)) = flags.checkpoint.zip(output) else {
        return (world.advance(count, control), start.elapsed());
    };
    let mut has_failed = false;
    checkpoint::advance(world, count, control, interval, |world| {
        let failure = output.write_checkpoint(world, interrupts).err();
        if let Some(error) = failure.as_ref().filter(|_| !has_failed) {
            say(format!(
                "warning: no checkpoint at generation {}: {error:#}",
                grouped(world.generation())
            ));
        }
        has_failed = failure.is_some();
    })
}
