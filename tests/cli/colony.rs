//! The colony, and what came with it: `--at`, species files and recordings.

use warplife_worlds::{Edit, Recorder, Settings, colony};

use crate::sandbox::Sandbox;

const COLONY: &str = "run --world colony --size 60x45 --seed 1";

#[test]
fn it_reports_its_figures_and_takes_a_density_either_way() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("run --world colony -g 0");
    assert!(
        report["width"] == 1800 && report["height"] == 1800 && report["population"] == "360000"
    );
    let names = Vec::from_iter(report["stats"].as_object().unwrap().keys().cloned()).join(" ");
    assert_eq!(
        names,
        "organic charge energy total leaf root aerial wood shoot seed sunlight losses"
    );

    for flag in ["--density 1/4", "--density 25", "--set density=1/4"] {
        let report = sandbox.json(&format!("{COLONY} {flag} -g 1"));
        assert_eq!(report["parameters"]["density"], "25%");
        let updates = report["living_updates_per_second"].as_f64().unwrap();
        assert_eq!((updates * report["seconds"].as_f64().unwrap()).round(), 675.0);
    }
    for (flags, word) in [
        ("--set density=0.1", "10% or 0.1%"),
        ("--density 5 --set density=5", "both"),
        ("--set cells=clans", "did you mean clan?"),
    ] {
        sandbox.assert_error(&format!("{COLONY} {flags} -g 1"), 2, &[word]);
    }
}

#[test]
fn actions_are_performed_at_their_generations() {
    let sandbox = Sandbox::new();
    let flags =
        format!("{COLONY} -g 9 --at 9:inspect@-30,22.5 --at 0:Commonest --at 4:inspect@61,0");
    let report = sandbox.json(&format!("{flags} --csv a.csv --every 6"));
    let reports = report["reports"].as_array().unwrap();
    let when =
        Vec::from_iter(reports.iter().map(|it| format!("{} {}", it["generation"], it["action"])));
    assert_eq!(when, [r#""0" "commonest""#, r#""4" "inspect""#, r#""9" "inspect""#]);
    assert!(reports[1]["title"].as_str().unwrap().ends_with(" at 1,0"));
    assert!(sandbox.stdout(&flags).starts_with("generation 0: shoot at "));
    assert_eq!(report["stats"], sandbox.json(&format!("{COLONY} -g 9"))["stats"]);
    assert_eq!(sandbox.read("a.csv").lines().count(), 4);

    for (at, word) in [
        ("inspect", "GENERATION:ACTION"),
        ("1:inspekt@0,0", "did you mean inspect?"),
        ("1:inspect", "needs a point"),
        ("1:inspect@nan,0", "@X,Y"),
        ("1:commonest@1,1", "takes no point"),
        ("10:commonest", "ends at generation 9"),
    ] {
        sandbox.assert_error(&format!("{COLONY} -g 9 --at {at}"), 2, &["--at", word]);
    }
    sandbox.assert_error("run -g 1 --at 0:inspect@0,0", 2, &["not an action of life"]);
}

#[test]
fn a_species_is_saved_and_opens_alone_by_its_ending() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{COLONY} -g 5 --at 5:commonest=a.species")).success();
    let report = sandbox.json("run a.species -g 0 -o a.wl --at 0:inspect@0,0=b.species");
    assert!(report["world"] == "colony" && report["population"] == "1" && report["width"] == 256);
    assert_eq!(report["parameters"]["mutation"], 0);
    assert_eq!(sandbox.read("a.species"), sandbox.read("b.species"));
    assert_eq!(sandbox.json("info b.species")["format"], "species");

    sandbox.write("a.species", sandbox.read("b.species").replacen("next", "nxet", 1));
    for command in ["run a.species -g 1", "info a.species"] {
        sandbox.assert_error(command, 1, &["a.species, line 4", "\"next\"", "nxet"]);
    }
    assert_eq!(sandbox.json("run a.wl -g 0")["population"], "1", "a save needs no other file");
    sandbox.assert_error("run b.species --world life -g 1", 2, &["FILE is for colony"]);
    sandbox.assert_error("run a.wl -g 0 --at 0:inspect@5,5=c.species", 1, &["no cell at 5,5"]);
}

#[test]
fn a_recording_plays_to_its_end_or_to_any_generation() {
    let sandbox = Sandbox::new();
    for world in [COLONY, "run --soup 30 --seed 1"] {
        let whole = sandbox.json(&format!("{world} -g 300 -o a.wlr"));
        let part = sandbox.json(&format!("{world} -g 130"));
        for (flags, expected) in [("run a.wlr", whole), ("run a.wlr -g 130 -o a.wl", part)] {
            let played = sandbox.json(flags);
            for field in ["world", "generation", "population", "seed", "stats"] {
                assert_eq!(played[field], expected[field]);
            }
        }
        let info = sandbox.json("info a.wlr");
        assert!(info["format"] == "wlr" && info["last_generation"] == "300");
        assert_eq!(sandbox.json("run a.wl -g 500")["generation"], "630");
    }
    let bytes = std::fs::read(sandbox.path("a.wlr")).unwrap();
    sandbox.run_with_input("run -", &bytes).success();
    sandbox.assert_error("run a.wlr -g 301", 2, &["--generations", "only 300"]);
    sandbox.assert_error("run a.wlr --rule B2/S", 2, &["cannot be changed"]);
    sandbox.assert_error("run a.wlr -o b.wlr", 2, &["cannot be recorded again"]);
    sandbox.assert_error("run a.wl", 2, &["--generations"]);
}

#[test]
fn nothing_is_written_of_a_history_that_is_not_the_recorded_one() {
    let sandbox = Sandbox::new();
    // A change that the recorder does not hear of is like a rule that has changed since.
    let mut settings = Settings::default();
    settings.topology = "T30,30".parse().ok();
    let mut world = colony::KIND.create(settings).unwrap();
    let recorder = Recorder::new(&*world).unwrap();
    world.edit(&Edit::Set { name: "sun".into(), value: "81".into() }).unwrap();
    world.advance(&50.into(), &Default::default()).unwrap();
    let mut bytes = Vec::new();
    recorder.finish(&*world).unwrap().write(&mut bytes).unwrap();
    sandbox.write("a.wlr", bytes);

    let flags = "run a.wlr -g 20 -o a.wl --csv a.csv --at 10:commonest=a.species";
    sandbox.assert_error(flags, 1, &["a.wlr", "by generation 50", "left the recorded history"]);
    assert_eq!(sandbox.file_names(), ["a.wlr"]);
}
