//! NumPy's `.npz`: a ZIP file of arrays. It is written from front to back, so a pipe will do.

use std::io::{self, BufWriter, Write};

use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

/// The magic, and version 1.0 of the format.
const START: &[u8] = b"\x93NUMPY\x01\x00";
const ALIGNMENT: usize = 64;

pub(super) struct Npz<'a>(BufWriter<ZipWriter<StreamWriter<FailsOnce<'a>>>>);

impl<'a> Npz<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self(BufWriter::with_capacity(1 << 16, ZipWriter::new_stream(FailsOnce(Some(out)))))
    }

    /// Begins an array of this NumPy type. Its values are to be written in C's order.
    pub fn array(&mut self, name: &str, kind: &str, shape: &[u64]) -> io::Result<&mut dyn Write> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        self.0.flush()?;
        self.0.get_mut().start_file(
            format!("{name}.npy"),
            options.compression_level(Some(2)).large_file(true),
        )?;

        let shape = String::from_iter(shape.iter().map(|side| format!("{side},")));
        let header = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape})}}");
        let before = START.len() + size_of::<u16>();
        let padded = (before + header.len() + 1).next_multiple_of(ALIGNMENT) - before;
        self.0.write_all(&[START, &(padded as u16).to_le_bytes()].concat())?;
        writeln!(self.0, "{header:0$}", padded - 1)?;
        Ok(&mut self.0)
    }

    pub fn finish(self) -> io::Result<()> {
        Ok(self.0.into_inner()?.finish().map(drop)?)
    }
}

/// A `ZipWriter` that is dropped tries to go on, and would print the failure a second time.
struct FailsOnce<'a>(Option<&'a mut dyn Write>);

impl Write for FailsOnce<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let outcome = self.0.as_mut().map_or(Ok(()), |out| out.write_all(bytes));
        outcome.map(|()| bytes.len()).inspect_err(|_| self.0 = None)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
