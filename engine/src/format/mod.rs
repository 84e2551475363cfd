//! Pattern files. Each format has a module of its own.

mod file;
mod header;
pub(crate) mod macrocell;
pub(crate) mod plaintext;
pub(crate) mod rle;
mod text;

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

pub(crate) use file::Loaded;
pub use file::PatternFile;
use flate2::Compression;
use flate2::write::GzEncoder;

/// A kind of pattern file.
///
/// ```
/// use warplife_engine::Format;
///
/// assert_eq!(Format::of_path("soup.RLE.gz"), Some(Format::RleGzip));
/// assert_eq!(Format::of_path("soup.doc"), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Golly's extended RLE, with position, generation, rule and grid.
    Rle,
    /// The same, compressed.
    RleGzip,
    /// Golly's macrocell format, which holds the same and whose size goes with the quadtree's.
    Macrocell,
    /// The same, compressed.
    MacrocellGzip,
    /// A character for each cell. It holds no position, generation, rule or grid.
    Plaintext,
    /// The same, compressed.
    PlaintextGzip,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Rle,
        Self::RleGzip,
        Self::Macrocell,
        Self::MacrocellGzip,
        Self::Plaintext,
        Self::PlaintextGzip,
    ];

    /// The format that a file's name asks for.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        let name = path.as_ref().file_name()?.to_string_lossy().to_ascii_lowercase();
        Self::ALL.iter().copied().find(|format| name.ends_with(&format!(".{}", format.ending())))
    }

    /// How the names of such files end, without the first dot.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Rle => "rle",
            Self::RleGzip => "rle.gz",
            Self::Macrocell => "mc",
            Self::MacrocellGzip => "mc.gz",
            Self::Plaintext => "cells",
            Self::PlaintextGzip => "cells.gz",
        }
    }

    /// The same format without compression.
    pub fn unpacked(self) -> Self {
        match self {
            Self::Rle | Self::RleGzip => Self::Rle,
            Self::Macrocell | Self::MacrocellGzip => Self::Macrocell,
            Self::Plaintext | Self::PlaintextGzip => Self::Plaintext,
        }
    }

    pub(crate) fn packed(self) -> Self {
        let is_it =
            |other: &Self| other.unpacked() == self.unpacked() && *other != other.unpacked();
        Self::ALL.iter().copied().find(is_it).unwrap_or(self)
    }

    /// Hands `write` a stream to `out` that compresses if this format does.
    pub(crate) fn pack(
        self,
        out: &mut dyn Write,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        if self == self.unpacked() {
            return write(out);
        }
        let mut packer = GzEncoder::new(out, Compression::new(2));
        write(&mut packer)?;
        packer.try_finish()
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.unpacked() {
            Self::Macrocell => "macrocell",
            Self::Plaintext => "plaintext",
            _ => "RLE",
        })?;
        f.write_str(if *self == self.unpacked() { "" } else { ", packed with gzip" })
    }
}
