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
fn rates_are_set_against_the_limit_and_one_thread() {
    let report = Sandbox::new().json(&format!("{NARROW} --step 1"));
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    let is_close = |a: f64, b: f64| (a / b - 1.0).abs() < 1e-9;
    let limit = number(&report["limits"][0]["instructions_per_second"]) / 16.0 * 128.0;
    assert!(is_close(number(&report["limits"][0]["cell_updates_per_second"]), limit));

    let [one, two] = [0, 1].map(|row| number(&report["results"][row]["cell_updates_per_second"]));
    assert!(is_close(number(&report["results"][1]["speed_up"]), two / one));
    assert!(is_close(number(&report["results"][1]["share_of_limit"]), two / 2.0 / limit));
}

#[test]
fn a_rule_without_a_fixed_circuit_has_no_limit() {
    let report = Sandbox::new().json(&format!("{NARROW} --rule B2-a/S12"));
    assert_eq!(report["limits"], serde_json::json!([]));
    assert!(report["results"][0]["share_of_limit"].is_null());
}

#[test]
fn a_soup_that_dies_or_settles_at_once_gets_no_figure() {
    for flags in ["--rule B/S", "--rule B/S012345678 --step 120"] {
        let report = Sandbox::new().json(&format!("{NARROW} {flags}"));
        assert_eq!(report["results"], serde_json::json!([]));
    }
}
