//! Reading and writing pattern files, through the public interface.

use std::io::Cursor;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use warplife_engine::{
    BigUint, Density, Format, Options, PatternFile, Result, Rule, Size, Universe,
};

fn load(bytes: impl Into<Vec<u8>>) -> Result<Universe> {
    let mut options = Options::default();
    options.memory = "64M".parse()?;
    Universe::load(PatternFile::from_reader(Cursor::new(bytes.into()), "in.rle")?, &options)
}

fn bytes_of(universe: &Universe, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    universe.write(format, &mut bytes).unwrap();
    bytes
}

fn rewritten(bytes: impl Into<Vec<u8>>) -> String {
    String::from_utf8(bytes_of(&load(bytes).unwrap(), Format::Rle)).unwrap()
}

const HEADER: &str = "x = 3, y = 3, rule = B3/S23:T20,20";

#[test]
fn layout_does_not_change_the_pattern() {
    let clean = format!("#CXRLE Pos=-1,-1 Gen=0\n{HEADER}\nbo$2bo$3o!\n");
    for text in [
        format!("{HEADER}\r\nbo$2bo$3o!\r\n"),
        format!("{HEADER}\rbo$2\rbo$3o!"),
        format!("\u{FEFF}\n\n  {HEADER}  \n  bob$ 2bo$\n#C between\n3o$! and 3 oboes"),
        format!("{HEADER}\n.A$2.A$3A!"),
        "X=3,Y=3,RULE=b3/s23:t20,20\nbo$bbo$ooo!".into(),
        "#r 23/3:T20\nx = 3, y = 3\nbo$2bo$3o!".into(),
    ] {
        assert_eq!(rewritten(text.as_str()), clean, "{text:?}");
    }
}

#[test]
fn comments_survive_and_stay_comments() {
    let text = b"#N Glider\n#O Richard Guy\n#C d\xE9j\xE0\x1B[2J\n#C\n#C XRLE Gen=5\nA title\n";
    let saved = rewritten([text, HEADER.as_bytes(), b"\no!"].concat());
    let comments = "\n#N Glider\n#O Richard Guy\n#C déjà [2J\n#C\n#C XRLE Gen=5\n#C A title\nx = ";
    assert!(saved.contains(comments), "{saved}");
    assert_eq!(rewritten(saved.as_str()), saved);
}

#[test]
fn a_long_comment_is_cut_into_lines_that_golly_reads() {
    let saved = rewritten(format!("#C {}\no!", "é".repeat(9000)));
    assert!(saved.lines().all(|line| line.len() <= 1003));
    assert_eq!(saved.matches('é').count(), 9000);
}

#[test]
fn other_formats_give_the_same_glider() {
    for (text, position) in [
        (".o.\n..o\nooo\n", "0,0"),
        ("\r\n.*\r\n..*  \r\n***", "0,0"),
        ("[M2] (golly 3.3)\n$.*$..*$***$\n4 0 0 0 1\n", "0,2"),
        ("[M2]\r\n#R 23/3\r\n.*$..*$***$\r\n", "-4,-3"),
    ] {
        let expected =
            format!("#CXRLE Pos={position} Gen=0\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
        assert_eq!(rewritten(text), expected);
    }
}

#[test]
fn what_may_be_a_mistake_is_warned_of() {
    let past_the_edge =
        load(format!("#CXRLE Pos=9,-5000000000000000000010\n{HEADER}\n3o!")).unwrap();
    assert!(past_the_edge.get(9, -10) && past_the_edge.get(-10, -10) && past_the_edge.get(-9, -10));
    assert!(past_the_edge.warnings()[0].contains("wrapped"));
    assert!(load(format!("{HEADER}\nbo$2bo")).unwrap().warnings()[0].contains("cut short"));
    assert!(load("[M2]\n*$\n.*$\n4 2 0 0 0").unwrap().warnings()[0].contains("cut short"));
    assert!(load("[M2]\n*$\n.*$\n4 2 1 0 0").unwrap().warnings().is_empty());
    assert!(load(format!("{HEADER}\nbo$2bo!")).unwrap().warnings().is_empty());
}

#[test]
fn broken_files_give_the_line_and_the_cause() {
    for (text, expected) in [
        (String::new(), "in.rle: the file is empty"),
        ("<html>\n".into(), "line 1: <html> is not part of an RLE pattern"),
        ("bo$2bq$\n3o!".into(), "line 1: bo$2bq$ is not part"),
        ("\r\n\r\nx = 3, y = three".into(), "line 3: x = 3, y = three is not an RLE header"),
        ("#CXRLE Pos=1\n".into(), "line 1: Pos=1 is not a position"),
        ("#CXRLE Gen=-1\n".into(), "line 1: -1 is not a generation"),
        ("x = 1, y = 1, rule = B3/S23:K9*,9".into(), "Klein bottle"),
        (format!("{HEADER}\no\n\n2B!"), "line 4: 'B' is not a cell"),
        (format!("{HEADER}\n{}o!", "9".repeat(400)), "line 2: a run reaches past the limit"),
        (format!("{HEADER}\n{}", "900000000000000000$".repeat(20)), "past the limit"),
        (format!("{HEADER}\n999999999999o!"), "a 999999999999x1 pattern does not fit on a 20x20"),
        (format!("{HEADER}\nbo$2"), "cut short"),
        ("010\n001\n111\n!".into(), "line 1: 010 is not part"),
        ("3o2!".into(), "line 1: a count is followed by no cell"),
        (".O.\nO O".into(), "line 2: ' ' is not a cell"),
        ("[M2]\n*$\n4 1 2 0 0".into(), "line 3: 4 1 2 0 0 is not a macrocell node: no node 2"),
        (
            "[M2]\n*$\n5 1 0 0 0".into(),
            "line 3: 5 1 0 0 0 is not a macrocell node: node 1 has level 3",
        ),
        ("[M2]\n.........*$".into(), "at most 8 rows of 8"),
        ("[M2]\n1 0 1 0 0".into(), "more than two states"),
        ("[M2]\n99999 0 0 0 0".into(), "limit of 1200"),
        ("999999999999999o!".into(), "does not fit in the memory limit"),
    ] {
        let message = load(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

fn soups() -> impl Strategy<Value = Universe> {
    let density = prop_oneof![Just(0.0), Just(100.0), 0.0..1.0, 0.0..100.0];
    (1..200u64, 1..40u64, density, any::<u64>()).prop_map(|(width, height, percent, seed)| {
        let (size, density) =
            (Size::new(width, height).unwrap(), Density::percent(percent).unwrap());
        Universe::random(size, Rule::LIFE, density, seed).unwrap()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_cell_survives_a_round_trip(soup in soups(), format in prop::sample::select(Format::ALL)) {
        let copy = load(bytes_of(&soup, format)).unwrap();
        prop_assert_eq!(copy.population(), soup.population());
        prop_assert_eq!(copy.comments(), soup.comments());
        let Some((ours, theirs)) = soup.bounding_box().zip(copy.bounding_box()) else { return Ok(()) };
        if format.unpacked() != Format::Plaintext {
            prop_assert_eq!((copy.topology(), &theirs), (soup.topology(), &ours));
        }
        let side = |side: &BigUint| 0..i64::try_from(side).unwrap();
        for (x, y) in side(&ours.width).flat_map(|x| side(&ours.height).map(move |y| (x, y))) {
            prop_assert_eq!(copy.get(&theirs.left + x, &theirs.top + y), soup.get(&ours.left + x, &ours.top + y));
        }
    }

    #[test]
    fn a_damaged_file_gives_a_pattern_or_one_line(
        soup in soups(), format in prop::sample::select(Format::ALL),
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let mut bytes = bytes_of(&soup, format);
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        match load(bytes) {
            Ok(pattern) => {
                let saved = bytes_of(&pattern, Format::Macrocell);
                prop_assert_eq!(bytes_of(&load(saved.clone()).unwrap(), Format::Macrocell), saved);
            }
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}
