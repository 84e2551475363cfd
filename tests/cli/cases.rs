//! The tables of known answers in `tests/cases`.

use warplife_engine::Simd;

use crate::sandbox::{Sandbox, table};

#[test]
fn far_generations_of_soups_are_right() {
    let sandbox = Sandbox::new();
    for [file, generations, population] in table("soups/expected.tsv") {
        sandbox.copy_case("soups", &file);
        let report = sandbox.json(&format!("run {file} -g {generations}"));
        assert_eq!(report["population"], population, "{file} at {generations}");
        assert_eq!(report["generation"], generations);
    }
    assert_eq!(sandbox.json("run 37x23-p15.rle -g 1e18")["period"], 15);
    assert_eq!(sandbox.json("run 513x31.rle -g 1e18")["period"], 2);
    assert_eq!(sandbox.json("run 256x256.rle -g 1e18 --engine hashlife")["population"], "1794");
}

#[test]
fn soups_are_right_on_every_instruction_set() {
    let sandbox = Sandbox::new();
    for [file, generations, population] in table("soups/expected.tsv") {
        if generations.parse::<u64>().unwrap() > 1000 {
            continue;
        }
        sandbox.copy_case("soups", &file);
        for simd in Simd::supported() {
            let report =
                sandbox.json(&format!("run {file} -g {generations} --engine dense --simd {simd}"));
            assert_eq!(report["population"], population, "{file} at {generations} with {simd}");
            assert_eq!(report["simd"], simd.to_string());
        }
    }
}
