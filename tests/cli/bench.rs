//! `warplife bench`. Only the shape of its answer is tested, never a speed.

use crate::sandbox::Sandbox;

const NARROW: &str = "bench --size 64x32 --simd portable --threads 1,2 --repeat 1";

#[test]
fn flags_narrow_the_table() {
    let sandbox = Sandbox::new();
    let report = sandbox.json(&format!("{NARROW} --rule b36s23"));
    assert_eq!(report["rule"], "B36/S23");
    let results = report["results"].as_array().unwrap();
    assert_eq!(results.iter().map(|row| &row["threads"]).collect::<Vec<_>>(), [1, 2]);
    assert!(results.iter().all(|row| row["width"] == 64 && row["simd"] == "portable"));
    assert!(results.iter().all(|row| row["cell_updates_per_second"].as_f64() > Some(0.0)));

    let table = sandbox.stdout(NARROW);
    assert_eq!(table.lines().filter(|line| line.contains("64x32  portable")).count(), 2);
}

#[test]
fn a_soup_that_dies_at_once_gets_no_figure() {
    let report = Sandbox::new().json(&format!("{NARROW} --rule B/S"));
    assert_eq!(report["results"], serde_json::json!([]));
}
