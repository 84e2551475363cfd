//! Where output goes: standard output, or a file that takes its name when it is whole.

use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use warplife_engine::OutputFile;

use crate::failure::WrongFlags;
use crate::interrupt::Interrupts;

pub struct Sink {
    out: Out,
    /// Encoders may reword an error, so the latest kind is kept here.
    fault: Option<io::ErrorKind>,
}

enum Out {
    Standard(BufWriter<Stdout>),
    File(BufWriter<OutputFile>, PathBuf),
}

impl Sink {
    pub fn create(path: &Path, interrupts: &Interrupts) -> Result<Self> {
        let out = match is_standard_output(path) {
            true => Out::Standard(BufWriter::new(io::stdout())),
            false => Out::File(BufWriter::new(interrupts.create(path)?), path.into()),
        };
        Ok(Self { out, fault: None })
    }

    pub fn finish(self) -> Result<()> {
        match self.out {
            Out::Standard(mut out) => out.flush().map_err(|error| failure("-".as_ref(), error)),
            Out::File(out, path) => Ok(out
                .into_inner()
                .map_err(|error| failure(&path, error.into_error()))?
                .finish()?),
        }
    }

    fn watching<T>(&mut self, work: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        let outcome = match &mut self.out {
            Out::Standard(out) => work(out),
            Out::File(out, _) => work(out),
        };
        outcome.inspect_err(|error| self.fault = Some(error.kind()))
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.watching(|out| out.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.watching(|out| out.flush())
    }
}

pub fn write_whole(
    path: &Path,
    interrupts: &Interrupts,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut out = Sink::create(path, interrupts)?;
    contents(&mut out)
        .map_err(|error| failure(path, io::Error::new(out.fault.unwrap_or(error.kind()), error)))?;
    out.finish()
}

/// A closed pipe keeps the system's error, by which it is known.
pub fn failure(path: &Path, cause: io::Error) -> anyhow::Error {
    match is_standard_output(path) || cause.kind() == io::ErrorKind::BrokenPipe {
        true => anyhow::Error::from(cause).context("cannot write to standard output"),
        false => warplife_engine::Error::writing(path.display(), cause).into(),
    }
}

/// Fails now if the file could not be made later.
pub fn check(path: &Path) -> Result<()> {
    if !is_standard_output(path) {
        OutputFile::check(path)?;
    }
    Ok(())
}

/// The same for the files of these flags, which must also differ. Only `-o` may replace one of the
/// `inputs`. Tells whether any takes standard output.
pub fn check_all<'a>(
    flags: impl IntoIterator<Item = (&'a str, Option<&'a Path>)>,
    inputs: &[&Path],
) -> Result<bool> {
    let files = Vec::from_iter(flags.into_iter().filter_map(|(flag, path)| Some((flag, path?))));
    for (index, &(flag, path)) in files.iter().enumerate() {
        let name = path.display().to_string();
        if let Some((other, _)) = files[..index].iter().find(|other| is_same_file(other.1, path)) {
            let place = if is_standard_output(path) { "standard output" } else { &name };
            bail!(WrongFlags(format!("{other} and {flag} {name} cannot both have {place}")));
        } else if flag != "-o" && inputs.iter().any(|input| is_same_file(input, path)) {
            bail!(WrongFlags(format!("{flag} would replace {name}, which the run starts from")));
        }
    }
    files.iter().try_for_each(|(_, path)| check(path))?;
    Ok(files.iter().any(|&(flag, path)| flag != "--json" && is_standard_output(path)))
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    match is_standard_output(one) {
        true => is_standard_output(other),
        false => !OutputFile::is_stream(one) && place(one) == place(other),
    }
}

/// Whether it is written to directly, and so cannot be replaced or read again.
pub fn is_stream(path: &Path) -> bool {
    path == "-" || OutputFile::is_stream(path)
}

pub fn is_standard_output(path: &Path) -> bool {
    path == "-" || (OutputFile::is_stream(path) && leads_to_standard_output(path))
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
