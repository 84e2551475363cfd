//! From cells to pixels.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::bits;
use crate::dense::Grid;
use crate::error::InvalidValue;
use crate::{Region, number};

/// How large a cell is drawn: a whole number of pixels wide, or one over a power of two.
///
/// ```
/// use warplife_engine::raster::Scale;
///
/// assert_eq!("1/8".parse::<Scale>()?, "0.125".parse()?);
/// assert!("1/3".parse::<Scale>().is_err());
/// # Ok::<(), warplife_engine::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scale {
    pixels_per_cell: u32,
    /// A pixel is 2 to this power cells wide. One of the two fields is always neutral.
    halvings: u32,
}

impl Scale {
    /// One pixel for each cell, halved as often as it takes to bring both sides within `pixels`.
    pub fn to_fit(region: &Region, pixels: u32) -> Self {
        let side = (&region.width).max(&region.height);
        let mut scale = Self { pixels_per_cell: 1, halvings: 0 };
        while scale.pixels(side) > pixels.max(1).into() {
            scale.halvings += 1;
        }
        scale
    }

    fn pixels(self, cells: &BigUint) -> BigUint {
        let one_pixel = BigUint::from(1u8) << self.halvings;
        (cells * self.pixels_per_cell + one_pixel - 1u8) >> self.halvings
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.halvings {
            0 => write!(f, "{}", self.pixels_per_cell),
            1..=20 => write!(f, "1/{}", 1 << self.halvings),
            _ => write!(f, "1/2^{}", self.halvings),
        }
    }
}

impl FromStr for Scale {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let reduced = |halvings| Self { pixels_per_cell: 1, halvings };
        let scale = if let Some(exponent) = text.trim().strip_prefix("1/2^") {
            number::saturating(exponent).filter(|&n| n <= 4096).map(|n| reduced(n as u32))
        } else if let Some(cells) = text.trim().strip_prefix("1/") {
            number::saturating(cells).filter(|n| n.is_power_of_two()).map(|n| reduced(n.ilog2()))
        } else if let Some(pixels @ 1..=1024) = number::saturating(text) {
            Some(Self { pixels_per_cell: pixels as u32, halvings: 0 })
        } else {
            (0..32).find(|&n| number::decimal(text) == Some(0.5f64.powi(n as i32))).map(reduced)
        };
        scale.ok_or_else(|| {
            let why = "give pixels per cell, from 1 to 1024, or 1/2, 1/4, 1/8 and so on";
            InvalidValue::new(text, "a scale", why)
        })
    }
}

/// A region and the scale to draw it at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Viewport {
    region: Region,
    scale: Scale,
    width: u32,
    height: u32,
}

impl Viewport {
    const MOST_PIXELS: u32 = 1 << 28;
    const LONGEST_SIDE: u32 = 1 << 20;

    /// Fails if the picture would be empty, longer than 2^20 pixels, or larger than 2^28.
    pub fn new(region: Region, scale: Scale) -> Result<Self, InvalidValue> {
        let (width, height) = (scale.pixels(&region.width), scale.pixels(&region.height));
        let side = |side: &BigUint| side.to_u32().filter(|n| (1..=Self::LONGEST_SIDE).contains(n));
        match (side(&width), side(&height)) {
            (Some(width), Some(height)) if width <= Self::MOST_PIXELS / height => {
                Ok(Self { region, scale, width, height })
            }
            _ => Err(InvalidValue::new(
                format!("{width}x{height}"),
                "a picture's size",
                "it can have from 1 to 2^28 pixels, and 2^20 along a side",
            )),
        }
    }

    /// The cells that are shown.
    pub fn region(&self) -> &Region {
        &self.region
    }

    /// How large they are shown.
    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// For each pixel along one direction, its cells that lie `within`, counted from `origin`.
    fn cells(
        &self,
        start: &BigInt,
        len: &BigUint,
        origin: i64,
        within: Range<i64>,
    ) -> Vec<Range<i64>> {
        let on_grid = |offset: BigUint| {
            let cell = start + BigInt::from(offset.min(len.clone())) - origin;
            cell.clamp(within.start.into(), within.end.into()).to_i64().unwrap_or(within.start)
        };
        let pixels = 0..self.scale.pixels(len).to_u32().unwrap_or(0);
        let edge = |cell: u32| on_grid(BigUint::from(cell) << self.scale.halvings);
        pixels
            .map(|pixel| pixel / self.scale.pixels_per_cell)
            .map(|n| edge(n)..edge(n + 1))
            .collect()
    }
}

/// One byte for each pixel, row by row: 0 if no cell under it is alive, else from 1 to 255 with
/// the share that is. `origin` is where the grid's top left cell lies.
pub(crate) fn coverage(grid: &Grid, origin: (i64, i64), viewport: &Viewport) -> Vec<u8> {
    let (Region { left, top, width, height }, area) = (&viewport.region, grid.area());
    let columns = viewport.cells(left, width, origin.0, area.left..area.right);
    let rows = viewport.cells(top, height, origin.1, area.top..area.bottom);
    let (first, end) = (columns[0].start, columns[columns.len() - 1].end);

    let mut pixels = Vec::with_capacity(columns.len() * rows.len());
    let mut counts = vec![0; columns.len()];
    let mut words = Vec::new();
    for ys in rows {
        counts.fill(0);
        for y in ys.clone() {
            grid.read_row(first..end, y, &mut words);
            for (count, xs) in counts.iter_mut().zip(&columns) {
                *count +=
                    bits::count(&words, (xs.start - first) as usize..(xs.end - first) as usize);
            }
        }
        pixels.extend(counts.iter().zip(&columns).map(|(&count, xs)| {
            let cells = ((xs.end - xs.start) * (ys.end - ys.start)).max(1);
            (255 * count).div_ceil(cells as u64) as u8
        }));
    }
    pixels
}
