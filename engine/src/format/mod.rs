//! Pattern files. Each format has a module of its own.

mod file;
pub(crate) mod rle;
mod text;

use std::io::{self, Write};
use std::path::Path;

pub use file::PatternFile;
use flate2::Compression;
use flate2::write::GzEncoder;

/// A way to write a pattern.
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
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Rle, Self::RleGzip];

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
        }
    }

    /// Hands `write` a stream to `out` that compresses if this format does.
    pub(crate) fn pack(
        self,
        out: &mut dyn Write,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        if !self.ending().ends_with(".gz") {
            return write(out);
        }
        let mut packer = GzEncoder::new(out, Compression::new(2));
        write(&mut packer)?;
        packer.try_finish()
    }
}
