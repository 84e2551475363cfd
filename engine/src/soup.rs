//! Random cells. Each word has its own stream, keyed on the seed and its place alone, so that
//! tiles, threads and instruction sets cannot change it.

use std::fmt;
use std::str::FromStr;

use crate::error::InvalidValue;
use crate::number;

/// The chance that a cell of a random soup is alive. The default is 40%.
///
/// ```
/// use warplife_engine::Density;
///
/// assert_eq!("40%".parse(), Density::percent(40.0));
/// assert!("0.4".parse::<Density>().is_err(), "40% or 0.4%?");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Density {
    percent: f64,
}

impl Density {
    /// Fails outside 0 to 100. Both ends are exact.
    pub fn percent(percent: f64) -> Result<Self, InvalidValue> {
        let in_range = (0.0..=100.0).contains(&percent);
        in_range.then_some(Self { percent }).ok_or_else(|| Self::refuse(percent))
    }

    /// From 0 to 100.
    pub fn as_percent(self) -> f64 {
        self.percent
    }

    fn refuse(value: impl fmt::Display) -> InvalidValue {
        InvalidValue::new(value, "a density", "give a percentage from 0 to 100")
    }
}

impl Default for Density {
    fn default() -> Self {
        Self { percent: 40.0 }
    }
}

impl fmt::Display for Density {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.percent)
    }
}

impl FromStr for Density {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let with_sign = text.trim().strip_suffix('%');
        let percent =
            number::decimal(with_sign.unwrap_or(text)).ok_or_else(|| Self::refuse(text))?;
        if with_sign.is_none() && 0.0 < percent && percent < 1.0 {
            // Rounded, so that 0.07 shows as 7 and not as 7.000000000000001.
            let share = (percent * 1e14).round() / 1e12;
            let why = format!("it could mean {share}% or {percent}%; write one of those");
            return Err(InvalidValue::new(text, "a clear density", why));
        }
        Self::percent(percent).map_err(|_| Self::refuse(text))
    }
}

/// An endless field of random cells.
#[derive(Clone, Copy)]
pub(crate) struct Soup {
    key: u64,
    /// A cell is alive if its random 64-bit number is below this. `None` stands for 2^64.
    threshold: Option<u64>,
}

impl Soup {
    pub fn new(density: Density, seed: u64) -> Self {
        let threshold = (density.percent / 100.0 * 2f64.powi(64)) as u64;
        Self { key: mix(seed), threshold: (density.percent < 100.0).then_some(threshold) }
    }

    /// The words of row `y`, from the one that starts at cell `64 * first_word`.
    pub fn row(self, y: u64, first_word: u64) -> impl Iterator<Item = u64> {
        let row_key = mix(self.key ^ y);
        (first_word..).map(move |word| match self.threshold {
            Some(threshold) => below(threshold, SplitMix64(mix(row_key ^ word))),
            None => !0,
        })
    }
}

/// Written out, because a call into another crate for each draw costs more than the draw.
struct SplitMix64(u64);

impl SplitMix64 {
    #[inline(always)]
    fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let bits = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        bits ^ bits >> 31
    }
}

fn mix(value: u64) -> u64 {
    SplitMix64(value).next_u64()
}

/// Compares 64 random numbers with `threshold` at once. Each draw supplies the next binary digit
/// of all of them and decides half of those still tied, so about eight draws are enough.
fn below(mut threshold: u64, mut stream: SplitMix64) -> u64 {
    let (mut below, mut tied) = (0, !0u64);
    while tied != 0 && threshold != 0 {
        // Several digits between checks, because a mispredicted exit costs more than a draw.
        for _ in 0..8 {
            let digit = (threshold as i64 >> 63) as u64;
            let differs = stream.next_u64() ^ digit;
            below |= tied & differs & digit;
            tied &= !differs;
            threshold <<= 1;
        }
    }
    below
}

#[cfg(test)]
mod tests {
    use super::*;

    fn soup(percent: f64, seed: u64) -> Soup {
        Soup::new(Density::percent(percent).unwrap(), seed)
    }

    #[test]
    fn a_word_is_sixty_four_plain_comparisons() {
        for seed in 0..200 {
            let threshold = mix(seed) >> (seed % 9) << (seed % 64);
            let mut stream = SplitMix64(seed);
            let digits: Vec<u64> = (0..64).map(|_| stream.next_u64()).collect();
            let word = below(threshold, SplitMix64(seed));
            for cell in 0..64 {
                let number = digits.iter().fold(0, |number, draw| number << 1 | draw >> cell & 1);
                assert_eq!(word >> cell & 1 == 1, number < threshold);
            }
        }
    }

    #[test]
    fn the_share_alive_is_the_density() {
        for percent in [0.0, 0.01, 1.0, 37.5, 40.0, 50.0, 99.9, 100.0] {
            let words = (0..128).flat_map(|y| soup(percent, 1).row(y, 0).take(128));
            let alive: u32 = words.map(u64::count_ones).sum();
            let (cells, chance) = (128.0 * 128.0 * 64.0, percent / 100.0);
            let deviation = f64::sqrt(cells * chance * (1.0 - chance));
            assert!((f64::from(alive) - cells * chance).abs() <= 4.0 * deviation, "{percent}%");
        }
    }

    /// Users keep seeds, so these words must never change.
    #[test]
    fn the_stream_is_pinned() {
        let words: Vec<u64> = soup(40.0, 7).row(3, 1).take(2).collect();
        assert_eq!(words, [0x6703_869f_90ae_e280, 0x7968_4904_489d_4d4d]);
    }

    #[test]
    fn densities_are_percentages() {
        for (text, percent) in [("40", 40.0), ("40%", 40.0), ("0.4%", 0.4), ("0", 0.0), ("1", 1.0)]
        {
            assert_eq!(text.parse(), Density::percent(percent), "{text}");
        }
        for text in ["140", "-1", "nan", "inf", "", "%", "4,5"] {
            assert!(text.parse::<Density>().is_err(), "{text}");
        }
        let message = "0.07".parse::<Density>().unwrap_err().to_string();
        assert!(message.contains("7% or 0.07%"), "{message}");
    }
}
