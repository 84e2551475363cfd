//! `-o` and the flags that go with it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use warplife_engine::raster::{Scale, Viewport};
use warplife_engine::{Format, InvalidValue, OutputFile, Region};
use warplife_worlds::{Frame, World};

use crate::failure::WrongFlags;
use crate::interrupt::Interrupts;
use crate::progress;

/// A picture is scaled down until its sides are at most this, unless `--scale` is given.
const LONGEST_SIDE: u32 = 4096;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputFlags {
    /// Save the result as .rle, .rle.gz or .png; - is standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// What to write, if OUT's ending does not say: rle, rle.gz or png
    #[arg(long, requires = "output", value_parser = Content::named)]
    format: Option<Content>,

    /// The cells that a PNG shows, with 0,0 in the middle of the torus [default: all]
    #[arg(long, requires = "output", value_name = "LEFT,TOP,W,H", allow_hyphen_values = true)]
    region: Option<Region>,

    /// A PNG's pixels per cell, as in 4 or 1/8 [default: 1, or less to fit 4096 pixels]
    #[arg(long, requires = "output", allow_negative_numbers = true)]
    scale: Option<Scale>,
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Pattern(Format),
    Picture,
}

impl Content {
    fn named(name: &str) -> Result<Self, InvalidValue> {
        let refuse = || InvalidValue::new(name, "a format", format!("use {}", Self::names("")));
        Self::of_path(format!("x.{name}").as_ref()).ok_or_else(refuse)
    }

    fn of_path(path: &Path) -> Option<Self> {
        let is_picture = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"));
        is_picture.then_some(Self::Picture).or(Format::of_path(path).map(Self::Pattern))
    }

    fn names(prefix: &str) -> String {
        let names = Format::ALL.iter().map(|format| format!("{prefix}{}", format.ending()));
        format!("{} or {prefix}png", names.collect::<Vec<_>>().join(", "))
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
        ["-", "/dev/stdout", "/dev/fd/1"].iter().any(|name| self.path == *name)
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
        if self.content == Content::Picture {
            self.viewport(world)?;
        }
        Ok(())
    }

    /// Returns what the summary should say about it.
    pub fn write(&self, world: &dyn World, interrupts: &Interrupts) -> Result<String> {
        let name = self.path.display();
        match self.content {
            Content::Pattern(format) => {
                self.write_with(interrupts, |out| world.write_pattern(format, out))?;
                Ok(name.to_string())
            }
            Content::Picture => {
                let viewport = self.viewport(world)?;
                let (width, height, scale) =
                    (viewport.width(), viewport.height(), viewport.scale());
                self.write_with(interrupts, |out| {
                    let mut frame = Frame::new(viewport);
                    world.draw(&mut frame);
                    frame.write_png(out)
                })?;
                Ok(format!("{name} ({width}x{height} pixels, at scale {scale})"))
            }
        }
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
