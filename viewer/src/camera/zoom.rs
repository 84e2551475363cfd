//! The steps of zoom.

use std::fmt;

use warplife_engine::BigInt;
use warplife_engine::raster::Scale;

/// Positions are counted in this many parts of a cell, so that a pixel is whole at every zoom.
pub(crate) const PARTS_PER_CELL: u32 = 192;
const PIXELS_PER_CELL: [u32; 13] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96];

/// From 0 up, cells are a whole number of pixels. Below, pixels are a power of two cells. So every
/// pixel shows exact cells, and always the same ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Zoom(i32);

impl Zoom {
    /// One pixel for each cell.
    pub const ONE: Self = Self(0);
    /// The largest cells.
    pub const CLOSEST: Self = Self(PIXELS_PER_CELL.len() as i32 - 1);
    /// It takes in whatever a file can hold.
    pub(crate) const FARTHEST: Self = Self(-1200);
    pub(crate) const CLOSEST_FIT: Self = Self(8);

    /// Closer by so many steps.
    pub fn plus(self, steps: i32) -> Self {
        Self(self.0.saturating_add(steps)).clamp(Self::FARTHEST, Self::CLOSEST)
    }

    pub(crate) fn scale(self) -> Scale {
        match usize::try_from(self.0) {
            Ok(index) => Scale::magnified(PIXELS_PER_CELL[index]),
            Err(_) => Scale::reduced(-self.0 as u16),
        }
    }

    pub(crate) fn parts_per_pixel(self) -> BigInt {
        parts_per_pixel(self.scale())
    }
}

pub(crate) fn parts_per_pixel(scale: Scale) -> BigInt {
    BigInt::from(PARTS_PER_CELL / scale.pixels_per_cell()) << scale.halvings()
}

impl fmt::Display for Zoom {
    /// Pixels to cells.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scale().halvings() {
            0 => write!(f, "{}:1", self.scale().pixels_per_cell()),
            halvings @ 1..=13 => write!(f, "1:{}", 1 << halvings),
            halvings => write!(f, "1:2^{halvings}"),
        }
    }
}
