//! `.wl` files and checkpoints.

use std::thread::sleep;
use std::time::Duration;

use crate::sandbox::Sandbox;

#[test]
fn a_run_that_is_saved_and_continued_equals_an_unbroken_one() {
    let sandbox = Sandbox::new();
    for world in ["--size 301x203 --rule HighLife", "--soup 30x30 --engine hashlife"] {
        sandbox.run(&format!("run {world} --seed 9 -g 60 -o half.wl")).success();
        let unbroken = sandbox.stdout(&format!("run {world} --seed 9 -g 100 -o -"));
        assert!(sandbox.stdout("run half.wl -g 40 -o -") == unbroken);
        assert_eq!(sandbox.json("run half.wl -g 0")["seed"], "9");

        let piped = std::fs::read(sandbox.path("half.wl")).unwrap();
        sandbox.run_with_input("run - -g 40 -o -", &piped).success().stdout(unbroken);
    }
    let info = sandbox.json("info half.wl");
    assert_eq!([&info["format"], &info["rule"], &info["generation"]], ["wl", "B3/S23", "60"]);
}

#[test]
fn flags_may_repeat_a_save_file_but_not_contradict_it() {
    let sandbox = Sandbox::new();
    sandbox.run("run --size 64 --seed 9 -g 0 -o a.wl").success();
    let report = sandbox.json("run a.wl --size 64 --seed 9 --world life --rule B36/S23 -g 1");
    assert_eq!(report["rule"], "B36/S23");
    sandbox.assert_error("run a.wl --size 65 -g 1", 2, &["--size", "64x64 torus"]);
    sandbox.assert_error("run a.wl --seed 8 -g 1", 2, &["--seed", "9"]);
    sandbox.assert_error("run a.wl --world pond -g 1", 2, &["--world", "life"]);

    sandbox.write("short.wl", &std::fs::read(sandbox.path("a.wl")).unwrap()[..300]);
    sandbox.assert_error("run short.wl -g 1", 1, &["short.wl", "cut short"]);
    sandbox.assert_error("run -g 1 --checkpoint 1 -o -", 2, &["--checkpoint"]);
    sandbox.assert_error("run -g 1 --checkpoint 0 -o b.wl", 2, &["--checkpoint", "seconds"]);
}

#[test]
fn a_killed_run_leaves_a_checkpoint_that_is_exact() {
    let (sandbox, world) = (Sandbox::new(), "--size 301x203 --seed 1 --rule B2/S");
    for delay in [0, 7, 31] {
        let mut child = sandbox
            .command(&format!("run {world} -g 1e18 --checkpoint 0.002 -o {delay}.wl"))
            .spawn()
            .unwrap();
        while !sandbox.path(&format!("{delay}.wl")).exists() {
            assert!(child.try_wait().unwrap().is_none(), "it ended without a checkpoint");
            sleep(Duration::from_millis(1));
        }
        sleep(Duration::from_millis(delay));
        child.kill().and_then(|()| child.wait()).unwrap();

        let generation = sandbox.json(&format!("info {delay}.wl"))["generation"].clone();
        let unbroken =
            sandbox.stdout(&format!("run {world} -g {} -o -", generation.as_str().unwrap()));
        assert!(sandbox.stdout(&format!("run {delay}.wl -g 0 -o -")) == unbroken);
    }
}

#[test]
fn checkpoints_change_no_result_and_hide_no_cycle() {
    let sandbox = Sandbox::new();
    for world in ["--size 301x203 -g 1e18", "--soup 40x40 -g 2^700"] {
        sandbox.run(&format!("run {world} --seed 1 -o plain.mc")).success();
        sandbox.run(&format!("run {world} --seed 1 --checkpoint 0.001 -o legs.mc")).success();
        assert!(sandbox.read("plain.mc") == sandbox.read("legs.mc"));
    }
}

/// A limit on the size of files stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_previous_file_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("out.wl", "previous");
    let run = "run --size 1000 --rule B2/S -g 20000 --checkpoint 0.001 -o out.wl";
    let script = format!("trap '' XFSZ; ulimit -f 20; exec \"$0\" {run}");
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .current_dir(sandbox.path(""))
        .args(["-c", &script, env!("CARGO_BIN_EXE_warplife")])
        .output()
        .unwrap();
    let messages = String::from_utf8_lossy(&output.stderr);
    assert_eq!(messages.matches("warning: no checkpoint").count(), 1, "{messages}");
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        (sandbox.read("out.wl"), sandbox.file_names()),
        ("previous".into(), vec!["out.wl".into()])
    );
}
