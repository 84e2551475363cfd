//! How a world describes what can be changed about it.

/// Something about a world that can be changed while it runs, by [`Edit::Set`](crate::Edit::Set).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// In lower case, with underscores.
    pub name: &'static str,
    /// One sentence.
    pub help: &'static str,
    /// As it is now, and as a user would type it.
    pub value: String,
    /// The values that it takes.
    pub values: Values,
    /// If not, it changes only speed, and is no part of the world's history.
    pub decides_the_future: bool,
}

impl Parameter {
    /// A parameter that decides the future.
    pub fn new(
        name: &'static str,
        help: &'static str,
        value: impl ToString,
        values: Values,
    ) -> Self {
        Self { name, help, value: value.to_string(), values, decides_the_future: true }
    }
}

/// The values that a [`Parameter`] takes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Values {
    /// One of these.
    OneOf(Vec<String>),
    /// Any text that the world accepts, with some well-known values: a name and a value each.
    Text(Vec<(&'static str, String)>),
}
