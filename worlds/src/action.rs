//! What can be asked of a world or done to it, and how it answers.

use std::fmt;
use std::sync::Arc;

use warplife_engine::Region;

use crate::{Error, Result, Settings, World};

/// Across and down, in a world's own units. The cell `x, y` reaches from there to `x + 1, y + 1`.
pub type Point = [f64; 2];

/// Something for [`World::ask`] or [`World::act`], and how a user sets it off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Action {
    /// In lower case, with underscores.
    pub name: &'static str,
    /// For a button or a list of keys.
    pub label: &'static str,
    /// What sets it off.
    pub trigger: Trigger,
    /// What it may change.
    pub changes: Changes,
    /// Whether a window that is paused then advances by one generation.
    pub ends_the_turn: bool,
}

impl Action {
    /// One that only answers.
    pub const fn new(name: &'static str, label: &'static str, trigger: Trigger) -> Self {
        Self { name, label, trigger, changes: Changes::Nothing, ends_the_turn: false }
    }

    /// The same, for [`World::act`].
    pub const fn changing(self, changes: Changes) -> Self {
        Self { changes, ..self }
    }

    /// The same as a move in a game: it changes the future, and ends the turn.
    pub const fn as_a_move(self) -> Self {
        Self { changes: Changes::Future, ends_the_turn: true, ..self }
    }

    /// Whether it is about a [`Point`].
    pub fn takes_a_point(self) -> bool {
        !matches!(self.trigger, Trigger::Key(_) | Trigger::Button)
    }

    pub(crate) fn needs_a_point(self) -> Error {
        Error::Settings(format!("{} needs a point of the world", self.name))
    }
}

/// What sets off an [`Action`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trigger {
    /// The key of this capital letter, or the space bar for a space.
    Key(char),
    /// Only its button in a window.
    Button,
    /// The left button, on a point.
    Click,
    /// The right button, on a point.
    RightClick,
    /// The middle button, on a point.
    MiddleClick,
    /// Only a program that gives a point.
    Script,
}

/// What an [`Action`] may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Changes {
    /// It only answers.
    Nothing,
    /// What pictures and reports point out. Snapshots and saves hold that, but neither the future nor
    /// [`World::checksum`] depends on it, so it may be changed in the past, and in a recording.
    Marks,
    /// The generations to come.
    Future,
}

/// The answer to an [`Action`]. It holds all that it needs, so the world may move on.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// A few words, to follow others.
    pub title: String,
    /// Lines for a font of fixed width. Without any, the title is the whole answer.
    pub text: String,
    /// Whether [`World::act`] found anything to change.
    pub has_changed: bool,
    /// What it is about, to be marked.
    pub place: Option<Region>,
    /// Another world to be watched meanwhile, with the words for that.
    pub child: Option<(&'static str, Child)>,
    /// A file to be saved, with the words for that.
    pub file: Option<(&'static str, TextFile)>,
}

type Make = dyn Fn(Settings) -> Result<Box<dyn World>> + Send + Sync;

/// A world that a [`Report`] offers. It is made only when it is wanted.
#[derive(Clone)]
pub struct Child(Arc<Make>);

impl Child {
    /// `make` is given what [`Child::create`] is.
    pub fn new(make: impl Fn(Settings) -> Result<Box<dyn World>> + Send + Sync + 'static) -> Self {
        Self(Arc::new(make))
    }

    /// The settings are usually [`Settings::for_a_child_of`] the world that made the report.
    pub fn create(&self, settings: Settings) -> Result<Box<dyn World>> {
        (self.0)(settings)
    }
}

impl fmt::Debug for Child {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Child").finish_non_exhaustive()
    }
}

impl PartialEq for Child {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A file that a [`Report`] offers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextFile {
    /// A suggestion, with the ending that it needs.
    pub name: String,
    /// All of it.
    pub text: String,
}

impl TextFile {
    /// See the fields.
    pub fn new(name: String, text: String) -> Self {
        Self { name, text }
    }
}
