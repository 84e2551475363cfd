//! A pattern file between opening it and loading its cells.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use num_bigint::{BigInt, BigUint};
use num_traits::{Euclid, ToPrimitive};

use super::text::Text;
use super::{Format, macrocell, plaintext, rle};
use crate::cells::{Cells, check_dense_room, dense_of, tree_can_run, usual_origin};
use crate::dense::Dense;
use crate::error::{Error, Result};
use crate::hashlife::{Full, RunBuilder, Tree};
use crate::pattern::{GridWriter, Header};
use crate::rect::Rect;
use crate::{Engine, Options, Region, Rule, Size, Topology};

/// A pattern file whose header has been read. Its rule and grid can be replaced before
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
    format: Format,
    header: Header,
    /// Whether it runs on a grid other than its own.
    is_moved: bool,
    warnings: Vec<String>,
}

/// The contents of a file.
pub(crate) struct Loaded {
    pub header: Header,
    pub cells: Cells,
    /// Golly's coordinates of the cells' (0, 0).
    pub origin: (BigInt, BigInt),
    pub warnings: Vec<String>,
}

impl PatternFile {
    /// Opens a file, which may be packed with gzip. Its content, not its name, decides the format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        Self::from_reader(File::open(path).map_err(|error| Error::reading(&name, error))?, &name)
    }

    /// Reads from any source. Error messages call it `name`.
    pub fn from_reader(source: impl Read + Send + 'static, name: &str) -> Result<Self> {
        let mut text = Text::new(Box::new(source), name.into())?;
        let (format, header) = match text.first_line() {
            line if line.contains('\0') => {
                return Err(text.file_fault("this is UTF-16 or not text at all"));
            }
            line if line.starts_with("#Life 1.0") => {
                return Err(text.file_fault("Life 1.05 and 1.06 files are not supported"));
            }
            line if line.starts_with(macrocell::SIGNATURE) => {
                (Format::Macrocell, macrocell::read_header(&mut text)?)
            }
            line if plaintext::begins(&line) => {
                (Format::Plaintext, plaintext::read_header(&mut text)?)
            }
            _ => (Format::Rle, rle::read_header(&mut text)?),
        };
        Ok(Self { text, format, header, is_moved: false, warnings: Vec::new() })
    }

    /// The format that it was found to have.
    pub fn format(&self) -> Format {
        if self.text.is_packed() { self.format.packed() } else { self.format }
    }

    /// Runs the pattern under another rule than its own, which is Life if it names none.
    pub fn set_rule(&mut self, rule: Rule) {
        (self.header.rule, self.header.rule_fault) = (rule, None);
    }

    /// Runs the pattern on another grid than its own, which is the plane if it names none. On
    /// another torus, it is centred.
    pub fn set_topology(&mut self, topology: Topology) {
        self.is_moved |= self.header.topology != topology;
        (self.header.topology, self.header.topology_fault) = (topology, None);
    }

    pub(crate) fn topology(&self) -> Topology {
        self.header.topology
    }

    pub(crate) fn load(mut self, options: &Options) -> Result<Loaded> {
        if let Some(fault) = self.header.rule_fault.take().or(self.header.topology_fault.take()) {
            return Err(fault);
        }
        let mut origin = usual_origin(self.header.topology);
        let cells = match (self.format, self.header.topology.size()) {
            (Format::Macrocell, torus) => {
                let (tree, is_whole) = macrocell::read_tree(&mut self.text, options.memory)?;
                if !is_whole {
                    self.warn(
                        "some nodes are not part of the last one, so the file may be cut short",
                    );
                }
                match torus {
                    Some(size) => self.tree_on_torus(&tree, size, options)?,
                    None => Cells::Tree(tree),
                }
            }
            (_, Some(size)) => Cells::Dense(self.runs_on_torus(size, options)?),
            (_, None) => self.runs_on_plane(&mut origin, options)?,
        };
        self.text.finish()?;
        Ok(Loaded { header: self.header, cells, origin, warnings: self.warnings })
    }

    fn read_runs(&mut self, add_run: impl FnMut(Range<i64>, i64) -> Result<()>) -> Result<()> {
        if self.format == Format::Plaintext {
            plaintext::read_cells(&mut self.text, add_run)?;
        } else if !rle::read_cells(&mut self.text, add_run)? {
            self.warn("the cells do not end with '!', so the file may be cut short");
        }
        Ok(())
    }

    /// A pattern that lies far out takes the origin along, so that either engine can count to it.
    fn runs_on_plane(&mut self, origin: &mut (BigInt, BigInt), options: &Options) -> Result<Cells> {
        let (x, y) = self.header.position.clone().unwrap_or_default();
        let near =
            |offset: BigInt| offset.to_i64().filter(|offset| offset.unsigned_abs() < 1 << 56);
        let (dx, dy) = near(&x - &origin.0).zip(near(&y - &origin.1)).unwrap_or_else(|| {
            *origin = (x, y);
            (0, 0)
        });
        if options.engine == Engine::Dense {
            let mut dense = Dense::new(Topology::Plane, options)?;
            self.runs_on_grid(&mut dense, (dx, dy))?;
            return Ok(Cells::Dense(dense));
        }
        let outgrown = |Full| Error::Outgrown(options.memory);
        let mut builder = RunBuilder::new(options.memory).map_err(outgrown)?;
        self.read_runs(|xs, y| {
            builder.add_run(xs.start + dx..xs.end + dx, y + dy).map_err(outgrown)
        })?;
        builder.finish().map(Cells::Tree).map_err(outgrown)
    }

    /// Returns the bounding box, counted from `corner`.
    fn runs_on_grid(&mut self, dense: &mut Dense, corner: (i64, i64)) -> Result<Rect> {
        let mut writer = GridWriter::new(&mut dense.grid, corner);
        self.read_runs(|xs, y| writer.add_run(xs, y))?;
        let bounds = writer.finish()?;
        dense.grid.tighten();
        Ok(bounds)
    }

    fn runs_on_torus(&mut self, size: Size, options: &Options) -> Result<Dense> {
        let mut dense = Dense::new(Topology::Torus(size), options)?;
        let corner = self.header.corner_on(size);
        let bounds = self.runs_on_grid(&mut dense, wrapped(&corner, size))?;
        if !bounds.is_empty() {
            // Only now is its size known, and with that where it is centred.
            let written = bounds.region().moved(&corner);
            let (left, top) = self.place_on_torus(&written, size)?;
            let (dx, dy) = wrapped(&(left - written.left, top - written.top), size);
            if (dx, dy) != (0, 0) {
                dense.grid = dense.grid.moved(dx, dy)?;
            }
        }
        Ok(dense)
    }

    fn tree_on_torus(&mut self, tree: &Tree, size: Size, options: &Options) -> Result<Cells> {
        let topology = Topology::Torus(size);
        let Some(bounds) = tree.bounding_box() else {
            return Dense::new(topology, options).map(Cells::Dense);
        };
        let (from, to) = (usual_origin(Topology::Plane), usual_origin(topology));
        let own_place = bounds.clone().moved(&(from.0 - to.0, from.1 - to.1));
        let (left, top) = self.place_on_torus(&own_place, size)?;
        if tree_can_run(size) && (self.is_moved || !crosses_an_edge(&own_place, size)) {
            let moved = tree.recentred(&(bounds.left - left), &(bounds.top - top), options.memory);
            return moved.map(Cells::Tree).map_err(|Full| Error::Outgrown(options.memory));
        }
        check_dense_room(tree, topology, options)?;
        dense_of(tree, wrapped(&(left, top), size), topology, options).map(Cells::Dense)
    }

    /// Where the top left of a pattern's `bounds` goes. Both count from the torus's top left.
    fn place_on_torus(&mut self, bounds: &Region, size: Size) -> Result<(BigInt, BigInt)> {
        let Region { left, top, width, height } = bounds;
        if *width > size.width().into() || *height > size.height().into() {
            return Err(self
                .text
                .file_fault(format!("a {width}x{height} pattern does not fit on a {size} torus")));
        }
        if self.is_moved {
            let centred = |torus: u64, pattern: &BigUint| BigInt::from(torus / 2 - pattern / 2u8);
            return Ok((centred(size.width(), width), centred(size.height(), height)));
        }
        if crosses_an_edge(bounds, size) {
            self.warn("cells lie past the edge of the torus, and were wrapped around it");
        }
        Ok((left.clone(), top.clone()))
    }

    fn warn(&mut self, warning: &str) {
        self.warnings.push(self.text.file_fault(warning).to_string());
    }
}

fn wrapped((x, y): &(BigInt, BigInt), size: Size) -> (i64, i64) {
    let wrap = |at: &BigInt, period: u64| at.rem_euclid(&period.into()).to_i64().unwrap_or(0);
    (wrap(x, size.width()), wrap(y, size.height()))
}

fn crosses_an_edge(bounds: &Region, size: Size) -> bool {
    let is_outside = |start: &BigInt, len: &BigUint, side: u64| {
        start.to_biguint().is_none_or(|start| start + len > side.into())
    };
    is_outside(&bounds.left, &bounds.width, size.width())
        || is_outside(&bounds.top, &bounds.height, size.height())
}
