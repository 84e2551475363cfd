//! A pattern file between opening it and loading its cells.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use num_bigint::BigInt;

use super::rle;
use super::text::Text;
use crate::dense::{Dense, Grid};
use crate::error::{Error, Result};
use crate::pattern::{Header, TorusWriter};
use crate::rect::Rect;
use crate::{Options, Rule, Size, Topology};

/// An RLE file whose header has been read. Its rule and grid can be replaced before
/// [`Universe::load`](crate::Universe::load) reads the cells.
///
/// ```
/// use warplife_engine::{Options, PatternFile, Size, Topology, Universe};
///
/// let mut glider = PatternFile::from_reader(&b"x = 3, y = 3\nbo$2bo$3o!"[..], "glider")?;
/// glider.set_topology(Topology::Torus(Size::new(40, 30)?));
/// let torus = Universe::load(glider, &Options::default())?;
/// assert_eq!(torus.bounding_box(), Some("-1,-1,3,3".parse()?));
/// # Ok::<(), warplife_engine::Error>(())
/// ```
pub struct PatternFile {
    text: Text,
    header: Header,
    /// A grid other than the file's own.
    other_topology: Option<Topology>,
}

/// The contents of a file.
pub(crate) struct Loaded {
    pub header: Header,
    pub size: Size,
    pub cells: Dense,
    pub warnings: Vec<String>,
}

impl PatternFile {
    /// Opens a file, which may be packed with gzip. Its name does not matter.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        Self::from_reader(File::open(path).map_err(|error| Error::reading(&name, error))?, &name)
    }

    /// Reads from any source. Error messages call it `name`.
    pub fn from_reader(source: impl Read + Send + 'static, name: &str) -> Result<Self> {
        let mut text = Text::new(Box::new(source), name.into())?;
        let header = rle::read_header(&mut text)?;
        Ok(Self { text, header, other_topology: None })
    }

    /// The rule that the pattern will run under. A file that names none is Life.
    pub fn rule(&self) -> &Rule {
        &self.header.rule
    }

    /// Runs the pattern under another rule.
    pub fn set_rule(&mut self, rule: Rule) {
        self.header.rule = rule;
    }

    /// The grid that the pattern will run on, if one is named.
    pub fn topology(&self) -> Option<Topology> {
        self.other_topology.or(self.header.topology)
    }

    /// Centres the pattern on another grid. On the file's own grid, it stays where it is.
    pub fn set_topology(&mut self, topology: Topology) {
        self.other_topology = (self.header.topology != Some(topology)).then_some(topology);
    }

    pub(crate) fn load(mut self, options: &Options) -> Result<Loaded> {
        let Some(Topology::Torus(size)) = self.topology() else {
            return Err(self.text.file_fault("its rule names no torus to run on"));
        };
        let mut cells = Dense::torus(size, options)?;
        let mut warnings = Vec::new();

        let centred = self.other_topology.is_some();
        let corner = if centred { (0.into(), 0.into()) } else { self.header.corner_on(size) };
        let mut writer = TorusWriter::new(&mut cells.grid, &corner);
        if !rle::read_cells(&mut self.text, |xs, y| writer.add_run(xs, y))? {
            warnings.push("the cells do not end with '!', so the file may be cut short");
        }
        self.text.finish()?;
        let bounds = writer.finish()?;

        if !bounds.fits_in(cells.grid.area()) {
            let (width, height) = (bounds.width(), bounds.height());
            let cause = format!("a {width}x{height} pattern does not fit on a {size} torus");
            return Err(self.text.file_fault(cause));
        } else if centred {
            cells.grid = centre(&cells.grid, bounds)?;
        } else if crosses_an_edge(bounds, &corner, size) {
            warnings.push("cells lie past the edge of the torus, and were wrapped around it");
        }
        let named = |warning| Error::in_pattern(self.text.name(), None, warning).to_string();
        let warnings = warnings.into_iter().map(named).collect();
        Ok(Loaded { header: self.header, size, cells, warnings })
    }
}

/// A grid with the cells in `bounds` moved to its middle.
fn centre(grid: &Grid, bounds: Rect) -> Result<Grid> {
    let left = grid.area().right / 2 - bounds.width() as i64 / 2;
    let top = grid.area().bottom / 2 - bounds.height() as i64 / 2;
    let moved = Rect::new(left, top, bounds.width(), bounds.height());
    let (mut centred, mut words) = (grid.blank(), Vec::new());
    for (from, to) in (bounds.top..bounds.bottom).zip(moved.top..) {
        grid.read_row(bounds.left..bounds.right, from, &mut words);
        centred.write_row(moved.left..moved.right, to, &words)?;
    }
    Ok(centred)
}

fn crosses_an_edge(bounds: Rect, (x, y): &(BigInt, BigInt), size: Size) -> bool {
    let outside = |start: BigInt, end: BigInt, len: u64| start < 0.into() || end > len.into();
    !bounds.is_empty()
        && (outside(x + bounds.left, x + bounds.right, size.width())
            || outside(y + bounds.top, y + bounds.bottom, size.height()))
}
