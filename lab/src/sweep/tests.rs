//! Axes, means, resuming, and damage that can be followed by eye.

use warplife_engine::PatternFile;
use warplife_worlds::{Settings, life, noisy, probabilistic};

use super::damage::Spread;
use super::*;

fn values(text: &str) -> String {
    Axis::parse(text, 1).map_or_else(|error| error.to_string(), |axis| axis.values().join(" "))
}

#[test]
fn values_are_lists_and_ranges_in_one_spelling() {
    for (text, expected) in [
        ("x=1, b ,1.0,1e3", "1 b 1000"),
        ("x=0:0.5:0.1", "0 0.1 0.2 0.3 0.4 0.5"),
        ("x=0.3:-0.15:-0.1", "0.3 0.2 0.1 0 -0.1"),
        ("x=5:5:1,1e-7:1e-5:x10", "5 0.0000001 0.000001 0.00001"),
        ("density=0:1.5:0.5,1/4,37.5%", "0 0.5 1 1.5 25 37.5"),
        ("size=16:64:x2,8X9", "16 32 64 8x9"),
        ("rule=B3/S23:T30,20;HighLife;23/36;B10/S;B3/S2-4", "B3/S23:T30,20 B36/S23 B10/S B3/S2-4"),
        ("name=007,7,0.50", "007 7 0.5"),
    ] {
        assert_eq!(values(text), expected);
    }
    assert!(values("rule=random:5").starts_with(&values("rule=random:3")));
    for (text, why) in [
        ("x", "NAME=A,B,C"),
        ("=1", "NAME=A,B,C"),
        ("x=1,,2", "missing"),
        ("x=1:5", "FROM:TO:STEP"),
        ("x=1..5", "FROM:TO:STEP"),
        ("x=1:5:0", "do not lead"),
        ("x=5:1:1", "do not lead"),
        ("x=0:1:x2", "do not lead"),
        ("x=0:1:1e-9", "200,000"),
        ("density=0.1:0.9:0.1", "10% or 0.1%"),
        ("rule=random:0", "131,072"),
    ] {
        assert!(values(text).contains(why), "{}", values(text));
    }
}

fn make(run: &Run) -> Result<Box<dyn World>> {
    let mut settings = Settings::default();
    (settings.topology, settings.seed) = ("T16,16".parse().ok(), Some(run.seed));
    settings.parameters =
        run.values.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    noisy::KIND.create(settings)
}

fn sweep(axes: &[&str], seeds: u64, threads: usize) -> Sweep {
    let axes = axes.iter().map(|text| Axis::parse(text, 1).unwrap()).collect();
    let (generations, threads) = (9.into(), Threads::new(threads).unwrap());
    Sweep { axes, seeds, generations, threads, ..Sweep::default() }
}

fn table_of(sweep: &Sweep) -> Table {
    Table::new(sweep, &*make(&sweep.run_of((0, 1))).unwrap(), "a, test").unwrap()
}

fn text(table: &Table) -> String {
    let mut text = Vec::new();
    table.write(&mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// Returns the table, and the lines that arrived.
fn finish(sweep: &Sweep, earlier: &str) -> (Table, Vec<u8>) {
    let (mut table, mut lines) = (table_of(sweep), Vec::new());
    table.read(earlier.as_bytes()).unwrap();
    let arrived = |_: &Table, new: &[u8]| {
        lines.extend(new);
        Ok(())
    };
    sweep.run(&mut table, make, &Control::new(), arrived).unwrap();
    (table, lines)
}

#[test]
fn each_row_is_its_run_and_the_means_are_theirs() {
    let (table, _) = finish(&sweep(&["flip=0,0.1", "rule=B3/S23,B2/S,B/S0"], 2, 3), "");
    assert_eq!((table.points().len(), table.runs()), (6, 12));
    let point = &table.points()[4];
    let [one, other] = [1, 2].map(|seed| {
        let mut world =
            make(&Run { values: vec![("flip", "0.1"), ("rule", "B2/S")], seed }).unwrap();
        world.advance(&9.into(), &Control::new()).unwrap();
        assert!(text(&table).contains(&format!("\n0.1,B2/S,{seed},{},", world.population())));
        Generations::from(world.population()).to_f64()
    });
    assert!(point.values == ["0.1", "B2/S"] && one != other);
    assert_eq!(
        point.means[0],
        Mean { value: (one + other) / 2.0, error: (one - other).abs() / 2.0 }
    );
}

#[test]
fn a_table_that_is_cut_off_anywhere_resumes_to_the_same() {
    let mut sweep = sweep(&["flip=0,0.01"], 2, 2);
    sweep.damage = Some(Damage { flips: 2, limit: 9 });
    let whole = text(&finish(&Sweep { threads: Threads::ONE, ..sweep.clone() }, "").0);
    for end in (whole.find('\n').unwrap()..=whole.len()).rev().step_by(5) {
        let (table, lines) = finish(&sweep, &whole[..end]);
        let kept = whole[..end].matches("test").count() / 2 * 2;
        assert_eq!(text(&table), whole);
        assert_eq!(lines.iter().filter(|&&byte| byte == b'\n').count(), 8 - kept);
    }
}

#[test]
fn other_values_and_seeds_are_kept_and_other_sweeps_are_refused() {
    let first = text(&finish(&sweep(&["flip=0,0.1"], 3, 1), "").0);
    let saved_on_windows = format!("\u{FEFF}{}", first.replace('\n', "\r\n"));
    let (table, lines) = finish(&sweep(&["flip=1e-1,0.2"], 2, 1), &saved_on_windows);
    assert!(lines.starts_with(b"0.2,1,") && table.runs() == 4 && text(&table).lines().count() == 9);
    assert!(first.lines().all(|line| text(&table).contains(line)));

    let longer = Sweep { generations: 10.into(), ..sweep(&["flip=0"], 1, 1) };
    for (sweep, text, why) in [
        (
            longer,
            first.clone(),
            "line 2: it is from the sweep \"v1 noisy:1 generations=9 a, test\"",
        ),
        (sweep(&[], 1, 1), first.clone(), "line 1: this sweep has other columns"),
        (sweep(&["flip=0"], 1, 1), first.replace("\n0,3,", "\n0,3,x"), "line 4: \"x"),
        (sweep(&["flip=0"], 1, 1), first.replace("\n0,2,", "\n0,"), "line 3: it has 5 columns"),
    ] {
        let error = table_of(&sweep).read(text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(why), "{error}");
    }
}

#[test]
fn a_failure_or_a_cancel_keeps_the_runs_so_far() {
    let sweep = sweep(&["flip=0,7"], 9, 1);
    let (mut table, control) = (table_of(&sweep), Control::new());
    let error = sweep.run(&mut table, make, &control, |_, _| Ok(())).unwrap_err();
    assert!(error.to_string().contains("from 0 to 1") && (1..4).contains(&table.runs()));
    control.cancel();
    assert!(sweep.run(&mut table, make, &control, |_, _| Ok(())).unwrap_err().is_cancelled());
}

#[test]
fn users_text_stays_text() {
    let table = Table::new(
        &sweep(&["x==1+1,-2,@a"], 1, 1),
        &*make(&Run { values: vec![], seed: 1 }).unwrap(),
        "",
    );
    assert_eq!(
        [0, 1, 2].map(|it| table.as_ref().unwrap().cells_of(it).concat()),
        ["'=1+1", "-2", "'@a"]
    );
}

#[test]
fn damage_lasts_until_it_has_healed_or_settled() {
    let spread = |cells: &str, cell: [i64; 2], limit: u64| {
        let mut settings = Settings::default();
        let text = format!("#CXRLE Pos=0,0\nx = 9, y = 9, rule = B3/S23:T64,64\n{cells}!");
        settings.pattern = PatternFile::from_reader(std::io::Cursor::new(text), "a test").ok();
        let world = life::KIND.create(settings).unwrap();
        let Spread { size, duration, has_ended } =
            Damage { flips: 1, limit }.spread(&*world, cell, true, &Control::new()).unwrap();
        (size, duration, has_ended)
    };
    assert_eq!(spread("2o$2o", [9, 9], 99), (1, 1, true), "a lone cell dies");
    assert_eq!(spread("2o$2o", [0, 0], 99), (1, 1, true), "a block mends");
    assert_eq!(spread("3o", [0, 0], 99), (1, 1, true), "a blinker is gone for good");
    assert_eq!(spread("2o", [1, 1], 99), (1, 1, true), "a block is there for good");
    assert_eq!(spread("2o$2o", [2, 2], 2), (1 + 3, 2, false));
}

#[test]
fn in_a_random_world_a_repeat_is_no_end() {
    let make = |run: &Run| {
        let mut settings = Settings::default();
        (settings.topology, settings.seed, settings.is_empty) =
            ("T5,5".parse().ok(), Some(run.seed), true);
        settings.parameters.push(("s0".into(), "0.9".into()));
        probabilistic::KIND.create(settings)
    };
    let sweep = Sweep { damage: Some(Damage { flips: 1, limit: 999 }), ..sweep(&[], 400, 1) };
    let mut table = Table::new(&sweep, &*make(&sweep.run_of((0, 1))).unwrap(), "").unwrap();
    sweep.run(&mut table, make, &Control::new(), |_, _| Ok(())).unwrap();
    let [.., settled, size, duration, ended] = table.points()[0].means[..] else { panic!() };
    assert!(settled.value.is_nan() && size == duration && ended.value == 1.0);
    assert!((duration.value - 10.0).abs() < 1.5, "a lone cell lasts {duration:?}");
}

#[test]
fn a_distribution_has_bins_that_double() {
    let sweep = Sweep { damage: Some(Damage { flips: 5, limit: 9 }), ..sweep(&[], 1, 1) };
    let mut table = table_of(&sweep);
    table.add((0, 1), [0.0, 1.0, 4.0, 7.0, 7.0].map(|it| vec![it; 7]).into());
    let expected = [
        Bin { from: 1.0, count: 1, probability: 0.2 },
        Bin { from: 4.0, count: 3, probability: 0.15 },
    ];
    assert_eq!(table.points()[0].distribution(4), expected);
}
