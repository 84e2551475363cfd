//! Birth and survival rules, and their spellings.

use std::fmt;
use std::str::FromStr;

use crate::Topology;
use crate::error::InvalidValue;

/// Which numbers of live neighbours bring a dead cell to life, and which keep a live one alive.
///
/// ```
/// use warplife_engine::Rule;
///
/// assert_eq!("23/3".parse(), Ok(Rule::LIFE));
/// let high_life: Rule = "b36s23".parse()?;
/// assert_eq!(high_life.to_string(), "B36/S23");
/// # Ok::<(), warplife_engine::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    /// Bit n is set if a dead cell with n live neighbours is born.
    birth: u16,
    /// Bit n is set if a live cell with n live neighbours survives.
    survival: u16,
}

const HOW_TO_WRITE: &str = "write birth and survival counts, as in B3/S23";

const NAMED: [(&str, &str); 14] = [
    ("Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Day & Night", "B3678/S34678"),
    ("Seeds", "B2/S"),
    ("Life without Death", "B3/S012345678"),
    ("34 Life", "B34/S34"),
    ("2x2", "B36/S125"),
    ("Morley", "B368/S245"),
    ("Diamoeba", "B35678/S5678"),
    ("Anneal", "B4678/S35678"),
    ("Coral", "B3/S45678"),
    ("Maze", "B3/S12345"),
    ("Replicator", "B1357/S1357"),
    ("Gnarl", "B1/S1"),
];

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = Self { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    /// Well-known rules, each with the name that it goes by.
    pub fn named() -> impl Iterator<Item = (&'static str, Self)> {
        NAMED.iter().map(|&(name, rule)| (name, rule.parse().expect("a valid rule")))
    }

    /// Parses a rule that may have Golly's suffix for a grid, as in `B3/S23:T30,20`.
    pub fn parse_with_topology(text: &str) -> Result<(Self, Option<Topology>), InvalidValue> {
        match text.split_once(':') {
            Some((rule, suffix)) => Ok((rule.parse()?, Some(suffix.parse()?))),
            None => Ok((text.parse()?, None)),
        }
    }

    /// Whether a cell is alive in the next generation.
    pub(crate) fn next(&self, alive: bool, live_neighbours: usize) -> bool {
        let counts = if alive { self.survival } else { self.birth };
        counts >> live_neighbours & 1 == 1
    }

    fn from_spelling(text: &str) -> Result<Self, String> {
        let text = text.trim().to_ascii_uppercase();
        let letters =
            |name: &str| name.to_ascii_uppercase().replace('&', "AND").replace([' ', '-', '_'], "");
        if let Some((_, rule)) = NAMED.iter().find(|(name, _)| letters(name) == letters(&text)) {
            return Self::from_spelling(rule);
        }
        let (birth, survival) = split_counts(&text).ok_or(HOW_TO_WRITE)?;
        let rule = Self { birth: parse_counts(birth)?, survival: parse_counts(survival)? };
        if rule.next(false, 0) {
            return Err("B0 (birth with no neighbours) is not supported".into());
        }
        Ok(rule)
    }
}

/// The birth and the survival digits of `B3/S23`, `B3S23`, `S23/B3` or `23/3`.
fn split_counts(text: &str) -> Option<(&str, &str)> {
    let (first, second) = match text.split_at_checked(1)? {
        ("B", rest) => rest.split_once('S')?,
        ("S", rest) => rest.split_once('B')?,
        _ => return text.split_once('/').map(|(survival, birth)| (birth, survival)),
    };
    let first = first.trim_end().strip_suffix('/').unwrap_or(first);
    Some(if text.starts_with('B') { (first, second) } else { (second, first) })
}

fn parse_counts(digits: &str) -> Result<u16, String> {
    digits.trim().chars().try_fold(0, |counts, digit| match digit.to_digit(10) {
        Some(9) => Err("a cell has at most 8 neighbours, not 9".into()),
        Some(count) => Ok(counts | 1 << count),
        None => Err(HOW_TO_WRITE.into()),
    })
}

impl FromStr for Rule {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        if text.contains(':') {
            return Err(InvalidValue::new(
                text,
                "a rule alone",
                "leave out the grid after the colon here",
            ));
        }
        Self::from_spelling(text)
            .map_err(|why| InvalidValue::new(text, "a rule that warplife runs", why))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |alive| -> String {
            (0..=8).filter(|&count| self.next(alive, count)).map(|n| n.to_string()).collect()
        };
        f.pad(&format!("B{}/S{}", digits(false), digits(true)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_give_the_canonical_rule() {
        for (text, canonical) in [
            ("B3/S23", "B3/S23"),
            ("b63/s32", "B36/S23"),
            ("B36S23", "B36/S23"),
            ("S23/B36", "B36/S23"),
            ("s23b36", "B36/S23"),
            ("23/36", "B36/S23"),
            ("B2/S", "B2/S"),
            ("/2", "B2/S"),
            ("B/S012345678", "B/S012345678"),
            (" life ", "B3/S23"),
            ("highlife", "B36/S23"),
            ("DayAndNight", "B3678/S34678"),
        ] {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), canonical, "{text}");
        }
    }

    #[test]
    fn other_rules_are_refused_with_the_cause() {
        for (text, why) in [
            ("B39/S23", "not 9"),
            ("B03/S23", "B0"),
            ("23/03", "B0"),
            ("B2-a/S12", "as in B3/S23"),
            ("B2/S34H", "as in B3/S23"),
            ("345/2/4", "as in B3/S23"),
            ("B3/S23/C3", "as in B3/S23"),
            ("WireWorld", "WireWorld"),
            ("", "empty"),
        ] {
            let message = text.parse::<Rule>().unwrap_err().to_string();
            assert!(message.contains(why), "{message}");
        }
    }
}
