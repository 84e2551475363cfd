//! Comparisons with `bgolly`, from Golly. They need it on the PATH, so `cargo test` leaves them
//! out: `cargo test -- --ignored` runs them, as `.ci/run` does.

use std::process::Command;

use crate::sandbox::{Sandbox, cells_of, table};

fn bgolly(sandbox: &Sandbox, flags: &str) {
    let mut command = Command::new("bgolly");
    let output = command.current_dir(sandbox.path("")).args(flags.split(' ')).output();
    let output = output.expect("bgolly is not installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Golly's macrocell form of a file. Unlike its RLE, that holds the cells' places too.
fn macrocell_by_golly(sandbox: &Sandbox, file: &str) -> String {
    bgolly(sandbox, &format!("-q -q -a HashLife -m 0 -o golly.mc {file}"));
    sandbox.read("golly.mc")
}

#[test]
#[ignore = "needs bgolly"]
fn a_saved_torus_continues_in_golly_as_it_does_here() {
    let sandbox = Sandbox::new();
    for soup in
        ["--size 255x130", "--size 64x63 --rule B36/S23", "--size 2x41", "--size 99 --density 9"]
    {
        sandbox.run(&format!("run {soup} --seed 1 -g 7 -o start.rle")).success();
        sandbox.run("run start.rle -g 93 -o end.rle").success();
        bgolly(&sandbox, "-q -q -m 100 -o golly.rle start.rle");
        assert_eq!(
            cells_of(&sandbox.read("golly.rle")),
            cells_of(&sandbox.read("end.rle")),
            "{soup}"
        );
    }
}

#[test]
#[ignore = "needs bgolly"]
fn cells_are_placed_on_a_torus_where_golly_puts_them() {
    let sandbox = Sandbox::new();
    for header in [
        "x = 3, y = 3",
        "x = 8, y = 5",
        "x = 0, y = 0",
        "x = 3, y = 99",
        "#CXRLE Pos=-6,2\nx = 3, y = 3",
    ] {
        sandbox.write("in.rle", format!("{header}, rule = B3/S23:T13,12\n$2bo$3bo$b3o!\n"));
        sandbox.run("run in.rle -g 0 -o out.rle").success();
        let expected = macrocell_by_golly(&sandbox, "in.rle");
        assert_eq!(macrocell_by_golly(&sandbox, "out.rle"), expected, "{header}");
    }
}

/// Golly writes RLE without a position, so places are compared through its macrocell files.
#[test]
#[ignore = "needs bgolly"]
fn macrocell_files_mean_the_same_cells_in_the_same_place() {
    let sandbox = Sandbox::new();
    for world in [
        "--soup 301x77",
        "--soup 3",
        "--size 99x40",
        "--size 64 --engine hashlife",
        "--soup 9 --density 0",
    ] {
        for name in ["ours.rle", "ours.mc"] {
            sandbox.run(&format!("run {world} --seed 3 -g 2 -o {name}")).success();
        }
        let ours = sandbox.read("ours.rle");
        let expected: Vec<&str> = ours.lines().filter(|line| !line.starts_with("#C ")).collect();
        // The first shows that we read Golly's places rightly, and the second that it reads ours.
        for name in ["ours.rle", "ours.mc"] {
            sandbox.write("again.mc", macrocell_by_golly(&sandbox, name));
            let again = sandbox.stdout("run again.mc -g 0 -o -");
            assert_eq!(again.lines().collect::<Vec<_>>(), expected, "{world} from {name}");
        }
    }
}

#[test]
#[ignore = "needs Golly's patterns"]
fn long_jumps_are_right() {
    let patterns = std::env::var("GOLLY_PATTERNS").unwrap_or("/usr/share/golly/Patterns".into());
    let sandbox = Sandbox::new();
    for [file, generations, population] in table("jumps.tsv") {
        sandbox.write("pattern", std::fs::read(format!("{patterns}/{file}")).unwrap());
        let report = sandbox.json(&format!("run pattern -g {generations} --memory 200M"));
        assert_eq!(report["population"], population, "{file}");
    }
}
