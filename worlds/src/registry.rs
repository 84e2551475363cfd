//! Finding a world by its name.

use warplife_engine::InvalidValue;

use crate::{Error, Result, Settings, World};

/// A kind of world: what it is called, and how to make one.
#[derive(Clone, Copy, Debug)]
pub struct WorldKind {
    name: &'static str,
    create: fn(Settings) -> Result<Box<dyn World>>,
}

impl WorldKind {
    /// `name` is the one that its worlds give as [`World::name`].
    pub const fn new(name: &'static str, create: fn(Settings) -> Result<Box<dyn World>>) -> Self {
        Self { name, create }
    }
}

/// The kinds of world that a program offers.
#[derive(Clone, Debug)]
pub struct Registry {
    kinds: Vec<WorldKind>,
}

impl Registry {
    /// A registry of these kinds.
    pub fn new(kinds: impl IntoIterator<Item = WorldKind>) -> Self {
        Self { kinds: kinds.into_iter().collect() }
    }

    /// Makes a world of the kind with this name, in any letter case.
    pub fn create(&self, name: &str, settings: Settings) -> Result<Box<dyn World>> {
        match self.kinds.iter().find(|kind| kind.name.eq_ignore_ascii_case(name)) {
            Some(kind) => (kind.create)(settings),
            None => {
                let names: Vec<&str> = self.kinds.iter().map(|kind| kind.name).collect();
                let why = format!("choose from {}", names.join(", "));
                Err(Error::Settings(InvalidValue::new(name, "a world", why).to_string()))
            }
        }
    }
}
