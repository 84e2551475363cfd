//! What can go wrong with a world.

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a world could not do what it was asked. Each message is one whole line.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings contradict each other, or do not apply to this world.
    #[error("{0}")]
    Settings(String),

    /// The snapshot was taken of another kind of world.
    #[error("the snapshot is of another kind of world")]
    ForeignSnapshot,

    /// The engine failed, or was cancelled.
    #[error(transparent)]
    Engine(#[from] warplife_engine::Error),
}

impl Error {
    /// Whether the work stopped only because it was asked to.
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Engine(warplife_engine::Error::Cancelled))
    }
}
