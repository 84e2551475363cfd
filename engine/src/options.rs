//! How a universe may use the machine. None of it changes a cell.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use crate::error::{Error, InvalidValue, Result};
use crate::{Bytes, Simd, number};

/// The instruction set, threads and memory that a [`Universe`](crate::Universe) may use.
///
/// ```
/// use warplife_engine::{Options, Simd, Threads};
///
/// let mut options = Options::default();
/// options.simd = Simd::Portable;
/// options.threads = Threads::new(1)?;
/// options.memory = "200M".parse()?;
/// # Ok::<(), warplife_engine::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// By default, the best that the CPU has.
    pub simd: Simd,
    /// By default, one per core. A small torus uses fewer, since more would slow it down.
    pub threads: Threads,
    /// By default, three quarters of [`Bytes::of_machine`]. More than all of that counts as all.
    pub memory: Bytes,
}

impl Default for Options {
    fn default() -> Self {
        let memory = Bytes(Bytes::of_machine().0 / 4 * 3);
        Self { simd: Simd::best(), threads: Threads::all_cores(), memory }
    }
}

impl Options {
    /// These options as far as this machine can honour them.
    pub(crate) fn for_this_machine(&self) -> Result<Self> {
        if !self.simd.is_supported() {
            return Err(Error::UnsupportedSimd(self.simd));
        }
        Ok(Self { memory: self.memory.min(Bytes::of_machine()), ..*self })
    }
}

/// A number of threads, from 1 to 1024.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Threads(usize);

impl Threads {
    /// A single thread.
    pub const ONE: Self = Self(1);
    const MOST: usize = 1024;

    /// Fails outside 1 to 1024.
    pub fn new(count: usize) -> Result<Self, InvalidValue> {
        (1..=Self::MOST).contains(&count).then_some(Self(count)).ok_or_else(|| Self::refuse(count))
    }

    /// One for each core that this process may use.
    pub fn all_cores() -> Self {
        Self(std::thread::available_parallelism().map_or(1, NonZeroUsize::get).min(Self::MOST))
    }

    /// The number.
    pub fn get(self) -> usize {
        self.0
    }

    fn refuse(value: impl fmt::Display) -> InvalidValue {
        InvalidValue::new(value, "a number of threads", format!("use 1 to {}", Self::MOST))
    }
}

impl fmt::Display for Threads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Threads {
    type Err = InvalidValue;

    fn from_str(text: &str) -> Result<Self, InvalidValue> {
        let count = number::saturating(text).and_then(|count| usize::try_from(count).ok());
        count.and_then(|count| Self::new(count).ok()).ok_or_else(|| Self::refuse(text))
    }
}
