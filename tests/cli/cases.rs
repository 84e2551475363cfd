//! The tables of known answers in `tests/cases`.

use warplife_engine::Simd;

use crate::sandbox::{Sandbox, table};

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
