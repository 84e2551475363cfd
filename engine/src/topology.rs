//! The shape of the space that cells live in.

use std::fmt;
use std::str::FromStr;

use crate::error::InvalidValue;
use crate::number;

/// A width and a height in cells, each at least 1.
///
/// ```
/// use warplife_engine::Size;
///
/// assert_eq!("512x384".parse(), Size::new(512, 384));
/// assert_eq!("512".parse(), Size::new(512, 512));
/// assert!(Size::new(0, 5).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u64,
    height: u64,
}

impl Size {
    /// Far past any memory, yet small enough that no coordinate or byte count overflows.
    const MOST_CELLS: u64 = 1 << 58;
    const TOO_MANY_CELLS: &str = "width times height can be at most 2^58";

    /// Fails if a side is 0, or if there would be more than 2^58 cells.
    pub fn new(width: u64, height: u64) -> Result<Self, InvalidValue> {
        Self::checked(width, height)
            .map_err(|why| InvalidValue::new(format!("{width}x{height}"), "a size", why))
    }

    fn checked(width: u64, height: u64) -> Result<Self, &'static str> {
        match width.saturating_mul(height) {
            0 => Err("width and height are at least 1"),
            1..=Self::MOST_CELLS => Ok(Self { width, height }),
            _ => Err(Self::TOO_MANY_CELLS),
        }
    }

    /// The number of columns.
    pub fn width(self) -> u64 {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> u64 {
        self.height
    }

    /// Width times height.
    pub fn cells(self) -> u64 {
        self.width * self.height
    }

    /// The coordinates of the top left cell of a grid of this size. As in Golly, the grid is
    /// centred on (0, 0), and y grows downwards.
    pub fn top_left(self) -> (i64, i64) {
        (-(self.width as i64 / 2), -(self.height as i64 / 2))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.width, self.height))
    }
}

impl FromStr for Size {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let (width, height) = text.split_once(['x', 'X', '*', '×']).unwrap_or((text, text));
        match (number::saturating(width), number::saturating(height)) {
            (Some(width), Some(height)) => Self::checked(width, height),
            _ => Err("write WIDTHxHEIGHT, as in 512x384, or one number for a square"),
        }
        .map_err(|why| InvalidValue::new(text, "a size", why))
    }
}

/// The space that cells live in. In text, it is the suffix of a Golly rule: the `T30,20` of
/// `B3/S23:T30,20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// Endless in every direction.
    Plane,
    /// Opposite edges are joined.
    Torus(Size),
}

impl Topology {
    /// The width and height of the grid, if it has both.
    pub fn size(self) -> Option<Size> {
        match self {
            Self::Plane => None,
            Self::Torus(size) => Some(size),
        }
    }

    /// What follows a rule that runs on it, with the colon. Nothing, for the plane.
    pub fn suffix(self) -> String {
        self.size().map(|size| format!(":T{},{}", size.width, size.height)).unwrap_or_default()
    }
}

impl From<Size> for Topology {
    fn from(size: Size) -> Self {
        Self::Torus(size)
    }
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plane => write!(f, "unbounded plane"),
            Self::Torus(size) => write!(f, "{size} torus"),
        }
    }
}

impl FromStr for Topology {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let refuse = |why: &str| InvalidValue::new(text, "a grid that warplife runs", why);
        let other = |name| {
            refuse(&format!(
                "it is {name}, and only plain tori and the unbounded plane are supported"
            ))
        };
        let how_to_write = "a torus is written TWIDTH,HEIGHT, as in B3/S23:T30,20";
        let mut characters = text.trim().chars();
        match characters.next().map(|letter| letter.to_ascii_uppercase()) {
            Some('T') => {}
            Some('P') => return Err(other("a bounded plane")),
            Some('K') => return Err(other("a Klein bottle")),
            Some('C') => return Err(other("a cross-surface")),
            Some('S') => return Err(other("a sphere")),
            _ => return Err(refuse(how_to_write)),
        }
        let sides = characters.as_str();
        if sides.contains(['+', '-']) {
            return Err(other("a shifted torus"));
        }
        let (width, height) = sides.split_once(',').unwrap_or((sides, sides));

        match (number::saturating(width), number::saturating(height)) {
            (Some(0), Some(0)) => Ok(Self::Plane),
            (Some(0), Some(_)) | (Some(_), Some(0)) => Err(other("endless in one direction")),
            (Some(width), Some(height)) => {
                Size::checked(width, height).map(Self::Torus).map_err(refuse)
            }
            _ => Err(refuse(how_to_write)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_have_several_spellings() {
        for text in ["512x384", "512X384", "512*384", "512×384", " 512 x 384 "] {
            assert_eq!(text.parse(), Size::new(512, 384), "{text}");
        }
    }

    #[test]
    fn bad_sizes_say_why() {
        for (text, why) in [
            ("0", "at least 1"),
            ("5x0", "at least 1"),
            ("4294967296x4294967296", "2^58"),
            ("99999999999999999999999x1", "2^58"),
            ("-4x4", "WIDTHxHEIGHT"),
            ("4x4x4", "WIDTHxHEIGHT"),
            // Two sides or one number: either guess could be wrong.
            ("512,384", "WIDTHxHEIGHT"),
            ("", "WIDTHxHEIGHT"),
        ] {
            let message = text.parse::<Size>().unwrap_err().to_string();
            assert!(message.contains(why), "{message}");
        }
    }

    #[test]
    fn only_plain_tori_are_taken() {
        assert_eq!("t30,20".parse(), Ok(Topology::Torus(Size::new(30, 20).unwrap())));
        assert_eq!("T30".parse(), Ok(Topology::Torus(Size::new(30, 30).unwrap())));
        for text in ["P30,20", "K30*,20", "C3,3", "S30", "T30+5,20", "T0,20", "T1,2,3", "T", ""] {
            assert!(text.parse::<Topology>().is_err(), "{text}");
        }
    }
}
