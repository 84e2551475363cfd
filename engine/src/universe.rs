//! The type that most callers need.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use num_bigint::BigUint;

use crate::dense::Dense;
use crate::error::{InvalidValue, Result};
use crate::format::rle::RleWriter;
use crate::pattern::{Comment, CommentKind, Header};
use crate::raster::{self, Viewport};
use crate::soup::Soup;
use crate::{
    Control, Density, Format, Generations, Options, OutputFile, PatternFile, Region, Rule, Size,
    Topology, bits,
};

/// Cells on a torus, their rule, and the generation that they have reached.
///
/// Coordinates are Golly's: (0, 0) is the middle of the torus, and y grows downwards. They wrap.
///
/// ```
/// use warplife_engine::{Rule, Size, Universe};
///
/// let mut torus = Universe::empty(Size::new(10, 10)?, Rule::LIFE)?;
/// for x in -1..=1 {
///     torus.set(x, 0, true)?;
/// }
/// torus.advance(1)?;
/// assert!(torus.get(0, -1) && !torus.get(-1, 0), "the blinker has turned");
/// # Ok::<(), warplife_engine::Error>(())
/// ```
#[derive(Clone)]
pub struct Universe {
    cells: Dense,
    size: Size,
    rule: Rule,
    generation: Generations,
    comments: Vec<Comment>,
    warnings: Vec<String>,
    options: Options,
}

impl Universe {
    /// A torus of dead cells.
    pub fn empty(size: Size, rule: Rule) -> Result<Self> {
        Self::empty_with(size, rule, &Options::default())
    }

    /// As [`Universe::empty`], with other than the default options.
    pub fn empty_with(size: Size, rule: Rule, options: &Options) -> Result<Self> {
        let options = options.for_this_machine()?;
        Ok(Self::new(Dense::torus(size, &options)?, size, Header::new(rule), options))
    }

    /// A torus of random cells. The same size, density and seed always give the same ones.
    pub fn random(size: Size, rule: Rule, density: Density, seed: u64) -> Result<Self> {
        Self::random_with(size, rule, density, seed, &Options::default())
    }

    /// As [`Universe::random`], with other than the default options.
    pub fn random_with(
        size: Size,
        rule: Rule,
        density: Density,
        seed: u64,
        options: &Options,
    ) -> Result<Self> {
        let mut universe = Self::empty_with(size, rule, options)?;
        universe.cells.fill(Soup::new(density, seed))?;
        let origin = format!("From a random {size} soup of density {density} and seed {seed}");
        universe.comments.push(Comment::new(CommentKind::Remark, &origin));
        Ok(universe)
    }

    /// The pattern in a file, on the torus that its rule names. [`PatternFile`] offers more choice.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::load(PatternFile::open(path)?, &Options::default())
    }

    /// Reads the cells of an opened file.
    pub fn load(file: PatternFile, options: &Options) -> Result<Self> {
        let options = options.for_this_machine()?;
        let loaded = file.load(&options)?;
        let universe = Self::new(loaded.cells, loaded.size, loaded.header, options);
        Ok(Self { warnings: loaded.warnings, ..universe })
    }

    fn new(cells: Dense, size: Size, header: Header, options: Options) -> Self {
        let Header { rule, generation, comments, .. } = header;
        Self { cells, size, rule, generation, comments, warnings: Vec::new(), options }
    }

    /// Advances by exactly this many generations.
    pub fn advance(&mut self, generations: impl Into<Generations>) -> Result<()> {
        self.advance_with(generations, &Control::new())
    }

    /// As [`Universe::advance`], with progress and a way to stop. After an error or a cancel, the
    /// cells are those of the [`Universe::generation`] that was reached.
    pub fn advance_with(
        &mut self,
        generations: impl Into<Generations>,
        control: &Control,
    ) -> Result<()> {
        self.cells.advance(&self.rule, &generations.into(), &mut self.generation, control)
    }

    /// Whether a cell is alive.
    pub fn get(&self, x: i64, y: i64) -> bool {
        let ((x, y), mut words) = (self.on_grid(x, y), Vec::new());
        self.cells.grid.read_row(x..x + 1, y, &mut words);
        words[0] == 1
    }

    /// Brings a cell to life, or kills it.
    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        let (x, y) = self.on_grid(x, y);
        self.cells.grid.write_row(x..x + 1, y, &[alive.into()])
    }

    fn on_grid(&self, x: i64, y: i64) -> (i64, i64) {
        let (left, top) = self.size.top_left();
        (x % self.size.width() as i64 - left, y % self.size.height() as i64 - top)
    }

    /// The generation that the cells have reached.
    pub fn generation(&self) -> &Generations {
        &self.generation
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.cells.population().into()
    }

    /// The smallest rectangle that holds the live cells without wrapping, if there are any.
    pub fn bounding_box(&self) -> Option<Region> {
        let (left, top) = self.size.top_left();
        let live = self.cells.grid.bounding_box().moved(left, top);
        let (width, height) = (live.width().into(), live.height().into());
        (!live.is_empty()).then(|| Region {
            left: live.left.into(),
            top: live.top.into(),
            width,
            height,
        })
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The grid.
    pub fn topology(&self) -> Topology {
        Topology::Torus(self.size)
    }

    /// The options in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Whether some generation was reached without computing it. Then no throughput can be claimed.
    pub fn has_skipped(&self) -> bool {
        self.cells.has_skipped
    }

    /// What was odd about the file that this was loaded from, a line each.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// One byte for each pixel of the viewport, row by row: 0 if no cell under the pixel is alive,
    /// else from 1 to 255 with the share that is. Pixels off the grid are 0.
    pub fn coverage(&self, viewport: &Viewport) -> Vec<u8> {
        raster::coverage(&self.cells.grid, self.size.top_left(), viewport)
    }

    /// Saves the pattern in the format that the name's ending asks for, through an [`OutputFile`].
    ///
    /// ```
    /// use warplife_engine::{Density, Rule, Size, Universe};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// let path = folder.path().join("soup.rle");
    /// let soup = Universe::random(Size::new(100, 60)?, Rule::LIFE, Density::default(), 7)?;
    /// soup.save(&path)?;
    /// assert_eq!(Universe::open(&path)?.population(), soup.population());
    /// # Ok::<(), warplife_engine::Error>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let format = Format::of_path(path).ok_or_else(|| {
            InvalidValue::new(path.display(), "the name of a pattern file", "end it with .rle")
        })?;
        OutputFile::create(path)?.write(|out| self.write(format, out))
    }

    /// Writes the pattern, with all that Golly needs to continue it.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let (live, (left, top)) = (self.cells.grid.bounding_box(), self.size.top_left());
        let header = Header {
            rule: self.rule.clone(),
            topology: Some(self.topology()),
            generation: self.generation.clone(),
            position: Some(((left + live.left).into(), (top + live.top).into())),
            claimed_size: (live.width() as u64, live.height() as u64),
            comments: self.comments.clone(),
        };
        format.pack(out, |out| {
            let (mut writer, mut words) = (RleWriter::new(out, &header)?, Vec::new());
            for y in live.top..live.bottom {
                self.cells.grid.read_row(live.left..live.right, y, &mut words);
                for run in bits::runs(&words) {
                    writer.add_run(run.start as u64..run.end as u64, (y - live.top) as u64)?;
                }
            }
            writer.finish()
        })
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Universe({}:{} at generation {})", self.rule, self.topology(), self.generation)
    }
}
