//! The one interface between a world and whatever runs or shows it.

use std::any::Any;
use std::io::{self, Write};

use warplife_engine::{BigUint, Control, Format, Generations, Region, Size};

use crate::{Error, Frame, Result};

/// Something that advances in whole generations and can be drawn.
///
/// A run is a pure function of its [`Settings`](crate::Settings). Nothing here assumes cells of
/// two states, or cells at all: positions are in the world's own units, and counts are unbounded.
/// Abilities that only some worlds have are methods with a default.
pub trait World: Send {
    /// The name of its kind.
    fn name(&self) -> &'static str;

    /// The generation reached.
    fn generation(&self) -> Generations;

    /// The number of live cells or creatures.
    fn population(&self) -> BigUint;

    /// The seed that reproduces the run.
    fn seed(&self) -> u64;

    /// The size of its space, if that is bounded.
    fn size(&self) -> Option<Size>;

    /// What a picture of the whole world shows.
    fn bounds(&self) -> Region;

    /// Advances by exactly `count`. After an error or a cancel, it stands at a whole generation.
    fn advance(&mut self, count: &Generations, control: &Control) -> Result<()>;

    /// Paints every pixel of the frame.
    fn draw(&self, frame: &mut Frame) -> Result<()>;

    /// Everything that decides the future or a report.
    fn snapshot(&self) -> Snapshot;

    /// Goes back to a snapshot of a world of the same kind.
    fn restore(&mut self, snapshot: &Snapshot) -> Result<()>;

    /// Its own measurements of the current generation. The names never change during a run, and
    /// the values do not depend on the machine.
    fn stats(&self) -> Vec<Figure> {
        Vec::new()
    }

    /// What it runs and how, for a report.
    fn facts(&self) -> Vec<(&'static str, Fact)> {
        Vec::new()
    }

    /// Whether some generation was reached without computing it. Then no throughput is claimed.
    fn has_skipped(&self) -> bool {
        false
    }

    /// What the user should know about how it was made, a line each.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Fails if [`World::write_pattern`] would refuse the format.
    fn check_format(&self, format: Format) -> Result<()> {
        Err(Error::Settings(format!("{} cannot be written as .{}", self.name(), format.ending())))
    }

    /// Writes its cells as a pattern file, if it has such cells.
    fn write_pattern(&self, format: Format, _out: &mut dyn Write) -> io::Result<()> {
        self.check_format(format).map_err(io::Error::other)
    }
}

/// A named measurement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    /// In lower case, with underscores.
    pub name: &'static str,
    /// The measurement.
    pub value: f64,
}

/// One thing that a world says about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fact {
    /// Words, or a number that may be too large for a `Count`.
    Text(String),
    /// A small whole number.
    Count(u64),
}

impl std::fmt::Display for Fact {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Count(count) => count.fmt(f),
        }
    }
}

/// The state of a world, in a form that only its own kind can read.
pub struct Snapshot(Box<dyn Any + Send>);

impl Snapshot {
    /// For [`World::snapshot`].
    pub fn new(state: impl Any + Send) -> Self {
        Self(Box::new(state))
    }

    /// For [`World::restore`].
    pub fn state<T: Any>(&self) -> Result<&T> {
        self.0.downcast_ref().ok_or(Error::ForeignSnapshot)
    }
}
