//! The pond, and what came with it: actions that change a world, and a last word.

use serde_json::{Value, json};

use crate::sandbox::{GLIDER, Sandbox};

const POND: &str = "run --world pond --size 300x200 --seed 1";

fn titles(report: &Value) -> Vec<&str> {
    report["reports"].as_array().unwrap().iter().map(|it| it["title"].as_str().unwrap()).collect()
}

#[test]
fn it_counts_eos_and_its_size_and_their_number_follow_each_other() {
    let sandbox = Sandbox::new();
    sandbox.write("glider.rle", GLIDER);
    for (flags, expected) in [
        ("--seed 1", json!([960, 640, "384"])),
        ("--size 400", json!([400, 400, "100"])),
        ("--set eos=1536", json!([1920, 1280, "1536"])),
        ("--set eos=3 --size 400", json!([400, 400, "3"])),
        ("glider.rle", json!([960, 640, "5"])),
    ] {
        let report = sandbox.json(&format!("run --world pond -g 0 {flags}"));
        assert_eq!(json!([report["width"], report["height"], report["population"]]), expected);
    }
    let table = sandbox.stdout(&format!("{POND} -g 1 --csv -"));
    assert!(table.starts_with("generation,population,food,births,deaths,kills\n0,38,75,0,0,0\n"));

    for (flags, words) in [
        ("--density 5", ["no density", "eos"]),
        ("--size 80 --set eos=101", ["80x80", "room for 100"]),
        ("--size 2000000x9", ["at most", "1,048,576"]),
        ("--rule B3/S23:K30*,20", ["plain torus", "Klein"]),
        ("glider.rle --size 50", ["too small", "3x3"]),
        ("-o a.rle", ["--output", "pond"]),
    ] {
        sandbox.assert_error(&format!("run --world pond -g 1 {flags}"), 2, &words);
    }
}

#[test]
fn a_script_changes_the_pond_and_its_table_and_the_hall_comes_last() {
    let sandbox = Sandbox::new();
    let script = "--at 0:split_all --at 5:famine --at 5:drought --at 9:add@0,0 --at 9:kill@0,0";
    let report = sandbox.json(&format!("{POND} -g 9 {script} --csv a.csv"));
    assert_eq!(titles(&report)[..3], ["38 Eos split", "removed all food", "the drought is on"]);
    assert!(titles(&report)[4].starts_with("killed Eo ") && titles(&report)[5] == "Hall of Fame");
    assert!(report["stats"]["food"] == 0.0 && report["parameters"]["drought"] == "on");
    assert!(sandbox.read("a.csv").contains("\n0,76,75,38,0,0\n"));

    for flags in ["", " --at 300:hall"] {
        let text = sandbox.stdout(&format!("{POND} -g 300{flags}"));
        assert!(text.matches("Hall of Fame").count() == 1 && text.contains("starved"), "{text}");
    }
}

#[test]
fn a_recording_has_the_actions_and_may_be_tracked_but_not_changed() {
    let sandbox = Sandbox::new();
    let script = "--at 0:spawn --at 70:mutate --at 70:burst --at 99:track@5,5 --at 200:disaster";
    let made = sandbox.json(&format!("{POND} -g 200 {script} --at 200:line -o a.wlr"));
    let played = sandbox.json("run a.wlr --at 200:line");
    assert!(played["stats"] == made["stats"] && played["reports"][0] == made["reports"][5]);
    assert_ne!(made["stats"], sandbox.json(&format!("{POND} -g 200"))["stats"]);

    let tracked = sandbox.json("run a.wlr --at 150:untrack --at 200:line");
    assert!(tracked["stats"] == made["stats"] && titles(&tracked)[1] == "no Eo is tracked");
    let earlier = sandbox.json("run a.wlr --at 90:track@99,99 --at 98:line --at 100:line");
    assert_eq!(titles(&earlier)[1], titles(&earlier)[2]);
    sandbox.assert_error("run a.wlr --at 9:disaster", 2, &["--at", "would change a recording"]);
}
