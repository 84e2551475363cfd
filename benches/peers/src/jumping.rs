//! Long jumps beside every other HashLife.

use anyhow::Result;

use crate::chart::{self, Group};
use crate::manual::Table;
use crate::programs::{Programs, Run};
use crate::series::Series;

const TURNS: usize = 3;
const MEGABYTES: u32 = 1000;

/// Other kinds of pattern, on which nothing was tuned.
const MORE_CASES: [(&str, u32); 5] = [
    ("HashLife/jagged.mc", 22),
    ("HashLife/linear-propagator-p237228340.mc.gz", 22),
    ("HashLife/hexadecimal.mc.gz", 18),
    ("Life/Breeders/switch-engine-ping-pong.rle", 24),
    ("Life/Puffers/line-puffer-unstable.rle", 14),
];

/// Each pattern's path and its generations, as a power of two.
pub fn known_cases() -> impl Iterator<Item = (&'static str, u32)> {
    include_str!("../../../tests/cases/jumps.tsv").lines().filter_map(|line| {
        let (path, rest) = line.split_once("\t2^")?;
        Some((path, rest.split('\t').next()?.parse().ok()?))
    })
}

/// Times in seconds, and peaks of memory in MiB.
#[derive(Default)]
struct Results {
    ours: Series,
    ours_on_all: Series,
    bgolly: Series,
    lifelib: Series,
    gol: Series,
    gol_on_all: Series,
    our_peak: Series,
    bgolly_peak: Series,
}

impl Results {
    fn ratios(&self) -> [Series; 5] {
        let [bgolly, lifelib, gol] =
            [&self.bgolly, &self.lifelib, &self.gol].map(|it| it.over(&self.ours));
        [
            bgolly,
            lifelib,
            gol,
            self.gol_on_all.over(&self.ours_on_all),
            self.ours.over(&self.ours_on_all),
        ]
    }

    /// Speeds as multiples of `bgolly`'s.
    fn bars(&self) -> Vec<Series> {
        let times = [&self.ours, &self.ours_on_all, &self.gol, &self.gol_on_all, &self.lifelib];
        times.iter().map(|time| self.bgolly.over(time)).collect()
    }
}

pub fn compare(programs: &Programs) -> Result<String> {
    let mut times = Table::new(&[
        "pattern",
        "generations",
        "warplife",
        "on all cores",
        "`bgolly`",
        "lifelib",
        "`hashlife-st`",
        "`hashlife`, all cores",
        "MiB: warplife",
        "MiB: `bgolly`",
    ]);
    let mut all = Vec::new();
    for (path, exponent) in known_cases().chain(MORE_CASES) {
        let Some(file) = programs.golly_pattern(path) else {
            return Ok("Golly's patterns are missing.\n".into());
        };
        let (name, found) =
            (file.split('.').next().unwrap_or(file), measure(programs, file, exponent)?);
        let Results { ours, ours_on_all, bgolly, lifelib, gol, gol_on_all, .. } = &found;
        let seconds = [ours, ours_on_all, bgolly, lifelib, gol, gol_on_all].map(|it| it.short(2));
        let peaks = [&found.our_peak, &found.bgolly_peak].map(|it| it.short(0));
        times.row([name.into(), format!("2^{exponent}")].into_iter().chain(seconds).chain(peaks));
        all.push((name, found));
    }

    let mut ratios = Table::new(&[
        "pattern",
        "over `bgolly`",
        "over lifelib",
        "over `hashlife-st`",
        "all cores over `hashlife`",
        "all cores over one",
    ]);
    let mut add_row = |name: &str, row: [Series; 5]| {
        let cells =
            (0..5).map(|i| if i == 4 { format!("{:.2}", row[i]) } else { row[i].to_string() });
        ratios.row([name.into()].into_iter().chain(cells));
    };
    all.iter().for_each(|(name, found)| add_row(name, found.ratios()));
    let mean_of = |some: &[(&str, Results)]| {
        let column = |i: usize| Vec::from_iter(some.iter().map(|it| it.1.ratios()[i].clone()));
        std::array::from_fn(|i| Series::mean_of(&column(i)))
    };
    let known = known_cases().count();
    add_row(&format!("**geometric mean, first {known}**"), mean_of(&all[..known]));
    add_row("**geometric mean, all**", mean_of(&all));

    let mean_bar =
        |i: usize| Series::mean_of(&Vec::from_iter(all.iter().map(|it| it.1.bars()[i].clone())));
    let engines =
        ["warplife", "warplife, all cores", "gol_engines", "gol_engines, all cores", "lifelib"];
    let groups = [Group {
        label: format!("{} patterns", all.len()),
        bars: (0..engines.len()).map(mean_bar).collect(),
    }];
    chart::write(
        "jumping.svg",
        "HashLife's speed as a multiple of Golly's, in geometric mean",
        &engines,
        &groups,
    )?;
    Ok(format!(
        "Median seconds over {TURNS} turns, and peak memory:\n\n{}\nRatios of speed:\n\n{}",
        times.0, ratios.0
    ))
}

fn measure(programs: &Programs, file: &str, exponent: u32) -> Result<Results> {
    // Not every peer reads every file, so all get the same macrocell file.
    programs.warplife(&format!("{file} -g 0 -o start.mc"))?;
    let ours = format!("start.mc -g 2^{exponent} --engine hashlife --memory {MEGABYTES}M");
    let arguments = format!("start.mc {exponent} {MEGABYTES}");
    // One step is its fastest way.
    let bgolly = format!("-a HashLife -M {MEGABYTES} -m {0} -i {0} start.mc", 1u128 << exponent);

    let mut found = Results::default();
    for _ in 0..TURNS {
        let alone = programs.warplife(&format!("{ours} --threads 1"))?;
        let (population, shared) = (alone.population()?, programs.warplife(&ours)?);
        shared.check_agreement(&population, file)?;
        found.ours.add(alone.seconds);
        found.ours_on_all.add(shared.seconds);
        found.our_peak.add(alone.peak_mebibytes.max(shared.peak_mebibytes));

        if let Some(run) = programs.bgolly(&bgolly)? {
            run.check_agreement(&population, file)?;
            found.bgolly.add(run.seconds);
            found.bgolly_peak.add(run.peak_mebibytes);
        }
        let reported = |run: Option<Run>| match run {
            Some(run) if run.json()?.is_null() => Ok(Some(f64::INFINITY)),
            Some(run) => {
                run.check_agreement(&population, file).and(run.reported_seconds()).map(Some)
            }
            None => Ok(None),
        };
        found.lifelib.add(reported(programs.lifelib(&arguments)?)?);
        for (engine, times) in
            [("hashlife-st", &mut found.gol), ("hashlife", &mut found.gol_on_all)]
        {
            let has_given_up = times.median() == Some(f64::INFINITY);
            let run = || programs.gol(&programs.gol_native, &format!("{engine} {arguments}"));
            times.add(if has_given_up { Some(f64::INFINITY) } else { reported(run()?)? });
        }
    }
    Ok(found)
}
