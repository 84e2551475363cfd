//! `-o` and the flags that go with it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use warplife_engine::raster::{Scale, Viewport};
use warplife_engine::{Format, InvalidValue, OutputFile, Region};
use warplife_worlds::{World, is_save_name, write_png, write_save};

use crate::failure::WrongFlags;
use crate::interrupt::Interrupts;
use crate::progress;
use crate::terminal::say;

/// A picture is scaled down until its sides are at most this, unless `--scale` is given.
const LONGEST_SIDE: u32 = 4096;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Save the result as .rle, .mc or .cells, each also with .gz, or as .png or .wl; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// What to write, if OUT's ending does not say: rle, mc.gz, png and so on
    #[arg(long, requires = "output", value_parser = Content::named)]
    format: Option<Content>,

    /// The cells that a PNG shows, with 0,0 in the middle of a torus [default: all]
    #[arg(long, requires = "output", value_name = "LEFT,TOP,W,H", allow_hyphen_values = true)]
    region: Option<Region>,

    /// A PNG's pixels per cell, as in 4 or 1/8 [default: 1, or less to fit 4096 pixels]
    #[arg(long, requires = "output", allow_hyphen_values = true)]
    scale: Option<Scale>,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Pattern(Format),
    Picture,
    Save,
}

impl Content {
    fn named(name: &str) -> Result<Self, InvalidValue> {
        let refuse = || InvalidValue::new(name, "a format", format!("use {}", Self::names("")));
        Self::of_path(format!("x.{name}").as_ref()).ok_or_else(refuse)
    }

    fn of_path(path: &Path) -> Option<Self> {
        let is_picture = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
        let own = is_picture.then_some(Self::Picture).or(is_save_name(path).then_some(Self::Save));
        own.or(Format::of_path(path).map(Self::Pattern))
    }

    fn names(prefix: &str) -> String {
        let names = Format::ALL.iter().map(|format| format!("{prefix}{}", format.ending()));
        format!("{}, {prefix}png or {prefix}wl", names.collect::<Vec<_>>().join(", "))
    }
}

/// Where the result goes, and in what form.
pub struct Output<'a> {
    pub path: &'a Path,
    content: Content,
    flags: &'a OutputFlags,
}

impl OutputFlags {
    pub fn output(&self) -> Result<Option<Output<'_>>> {
        let Some(path) = self.output.as_deref() else { return Ok(None) };
        let content = match (self.format, Content::of_path(path)) {
            (Some(asked), Some(named)) if asked != named => {
                bail!(WrongFlags(format!("--format contradicts the ending of {}", path.display())))
            }
            (Some(content), _) | (_, Some(content)) => content,
            _ if path == "-" || OutputFile::is_stream(path) => Content::Pattern(Format::Rle),
            _ => bail!(WrongFlags(format!(
                "--output: cannot tell the format of {}; end it with {}, or give --format",
                path.display(),
                Content::names("."),
            ))),
        };
        if content != Content::Picture && (self.region.is_some() || self.scale.is_some()) {
            bail!(WrongFlags("--region and --scale apply only to a PNG".into()));
        }
        Ok(Some(Output { path, content, flags: self }))
    }
}

impl Output<'_> {
    pub fn is_standard_output(&self) -> bool {
        self.path == "-"
            || (OutputFile::is_stream(self.path) && leads_to_standard_output(self.path))
    }

    /// Fails now if the file could not be made later.
    pub fn check_path(&self) -> Result<()> {
        if !self.is_standard_output() {
            OutputFile::check(self.path)?;
        }
        Ok(())
    }

    /// Fails now if the picture would be too large later.
    pub fn check_picture(&self, world: &dyn World) -> Result<()> {
        // On the plane, the picture's size is not known until the end.
        if self.content == Content::Picture
            && (world.size().is_some() || self.flags.region.is_some())
        {
            self.viewport(world)?;
        }
        Ok(())
    }

    /// Returns what the summary should say about it. If the pattern is too big for the format, the
    /// result of a run that `has_advanced` goes to a macrocell file instead, beside the error.
    pub fn write(
        &self,
        world: &dyn World,
        has_advanced: bool,
        interrupts: &Interrupts,
    ) -> Result<String> {
        let name = self.path.display();
        let refusal = match self.write_if_it_fits(world, interrupts)? {
            Ok(saved) => {
                if matches!(self.content, Content::Pattern(it) if it.unpacked() == Format::Plaintext)
                {
                    say("warning: plaintext holds no rule, grid, position or generation");
                }
                return Ok(saved);
            }
            Err(refusal) => refusal,
        };
        if !has_advanced || world.check_format(Format::Macrocell).is_err() {
            bail!("cannot write {name}: {refusal}; use .mc");
        }
        let path = self.unused_macrocell_name();
        let rescue = Output { path: &path, ..*self };
        rescue.write_with(interrupts, |out| world.write_pattern(Format::Macrocell, out))?;
        bail!("cannot write {name}: {refusal}; it is saved in {} instead", path.display())
    }

    /// A checkpoint that fails leaves the one before it, and is no reason to end the run.
    pub fn write_checkpoint(&self, world: &dyn World, interrupts: &Interrupts) -> Result<()> {
        match self.write_if_it_fits(world, interrupts)? {
            Ok(_) => Ok(()),
            Err(refusal) => bail!("cannot write {}: {refusal}", self.path.display()),
        }
    }

    /// What the summary should say about it, or why the format cannot hold the world.
    fn write_if_it_fits(
        &self,
        world: &dyn World,
        interrupts: &Interrupts,
    ) -> Result<Result<String, String>> {
        let name = self.path.display();
        match self.content {
            Content::Pattern(format) => match world.check_format(format) {
                Ok(()) => self.write_with(interrupts, |out| world.write_pattern(format, out))?,
                Err(error) => return Ok(Err(error.to_string())),
            },
            Content::Save => self.write_with(interrupts, |out| write_save(world, out))?,
            Content::Picture => {
                let viewport = match self.viewport(world) {
                    Ok(viewport) => viewport,
                    Err(error) => return Ok(Err(error.to_string())),
                };
                self.write_with(interrupts, |out| write_png(world, &viewport, out))?;
                let (width, height, scale) =
                    (viewport.width(), viewport.height(), viewport.scale());
                return Ok(Ok(format!("{name} ({width}x{height} pixels, at scale {scale})")));
            }
        }
        Ok(Ok(name.to_string()))
    }

    pub fn is_stream(&self) -> bool {
        self.path == "-" || OutputFile::is_stream(self.path)
    }

    fn unused_macrocell_name(&self) -> PathBuf {
        let mut stem = if self.is_stream() { "warplife".into() } else { self.path.to_owned() };
        if stem.extension().is_some_and(|ending| ending == "gz") {
            stem.set_extension("");
        }
        stem.set_extension("");
        let endings =
            ["mc".into()].into_iter().chain((2u64..).map(|number| format!("{number}.mc")));
        let mut names = endings.map(|ending| stem.with_added_extension(ending));
        names.find(|name| name.symlink_metadata().is_err()).expect("there are endless names")
    }

    fn write_with(
        &self,
        interrupts: &Interrupts,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        if self.is_standard_output() {
            let mut out = io::stdout().lock();
            let written = contents(&mut out).and_then(|()| out.flush());
            return written.context("cannot write to standard output");
        }
        let doing = format!("writing {}", self.path.display());
        Ok(progress::spinner(&doing, || interrupts.create(self.path)?.write(contents))?)
    }

    fn viewport(&self, world: &dyn World) -> Result<Viewport> {
        let region = self.flags.region.clone().unwrap_or_else(|| world.bounds());
        let scale = self.flags.scale.unwrap_or_else(|| Scale::to_fit(&region, LONGEST_SIDE));
        let refuse = |why| WrongFlags(format!("{why}; use a smaller --scale or --region")).into();
        Viewport::new(region, scale).map_err(refuse)
    }
}

#[cfg(unix)]
fn leads_to_standard_output(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |path: &Path| path.metadata().map(|file| (file.dev(), file.ino())).ok();
    let [own, standard_output, nowhere] =
        [path, "/dev/stdout".as_ref(), "/dev/null".as_ref()].map(identity);
    own == standard_output && own != nowhere
}

#[cfg(not(unix))]
fn leads_to_standard_output(_path: &Path) -> bool {
    false
}
