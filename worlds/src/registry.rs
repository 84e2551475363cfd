//! Finding a world by its name.

use std::io;

use warplife_engine::{InvalidValue, Options};

use crate::{Edit, Error, Result, SaveFile, Settings, World};

type Create = fn(Settings) -> Result<Box<dyn World>>;
type Read = fn(&mut SaveFile, &Options) -> io::Result<Box<dyn World>>;

/// A kind of world: what it is called, and how to make one.
#[derive(Clone, Copy, Debug)]
pub struct WorldKind {
    name: &'static str,
    create: Create,
    read: Read,
}

impl WorldKind {
    /// `read` takes what [`World::write_state`] wrote, in this release or an earlier one.
    pub const fn new(name: &'static str, create: Create, read: Read) -> Self {
        Self { name, create, read }
    }

    /// In lower case.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Makes a world of this kind.
    pub fn create(self, mut settings: Settings) -> Result<Box<dyn World>> {
        let parameters = std::mem::take(&mut settings.parameters);
        let mut world = (self.create)(settings)?;
        for (name, value) in parameters {
            world.edit(&Edit::Set { name, value })?;
        }
        Ok(world)
    }

    pub(crate) fn resume(self, mut file: SaveFile, options: &Options) -> Result<Box<dyn World>> {
        let world = (self.read)(&mut file, options).and_then(|world| file.finish().map(|()| world));
        world.map_err(|error| file.fault(error))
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
        let kind = self.find(name).ok_or_else(|| {
            let names: Vec<&str> = self.kinds.iter().map(|kind| kind.name).collect();
            let why = format!("choose from {}", names.join(", "));
            Error::Settings(InvalidValue::new(name, "a world", why).to_string())
        })?;
        kind.create(settings)
    }

    /// The world in a save file, as it was when it was saved.
    pub fn resume(&self, file: SaveFile, options: &Options) -> Result<Box<dyn World>> {
        let Some(kind) = self.find(file.world()) else {
            let why = "the file may be from a newer warplife";
            return Err(file.fault(io::Error::other(InvalidValue::new(
                file.world(),
                "a world here",
                why,
            ))));
        };
        kind.resume(file, options)
    }

    fn find(&self, name: &str) -> Option<WorldKind> {
        self.kinds.iter().copied().find(|kind| kind.name.eq_ignore_ascii_case(name))
    }
}
