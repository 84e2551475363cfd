//! Reading a text file byte by byte or line by line, knowing the line for error messages.

use std::fmt::Display;
use std::io::{self, Cursor, ErrorKind, Read};

use flate2::read::MultiGzDecoder;

use crate::error::{Error, Result};

const GZIP_MAGIC: &[u8] = b"\x1F\x8B";
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// The buffer's size, and so the longest line that [`Text::peek_line`] can show whole.
const LONGEST_LINE: usize = 1 << 16;

const LONGEST_HEADER: usize = 16 << 20;

/// A stream of text, unpacked if it is gzip. A line ends with LF, CR LF or CR.
pub(super) struct Text {
    name: String,
    source: Box<dyn Read + Send>,
    is_packed: bool,
    buffer: Vec<u8>,
    next: usize,
    line: u64,
    header_len: usize,
}

impl Text {
    pub fn new(source: Box<dyn Read + Send>, name: String) -> Result<Self> {
        let mut text = Self {
            name,
            source,
            is_packed: false,
            buffer: Vec::new(),
            next: 0,
            line: 1,
            header_len: 0,
        };
        text.refill()?;
        if text.buffer.starts_with(GZIP_MAGIC) {
            let packed = Cursor::new(std::mem::take(&mut text.buffer)).chain(text.source);
            (text.source, text.is_packed) = (Box::new(MultiGzDecoder::new(packed)), true);
            text.refill()?;
        }
        if text.buffer.starts_with(BYTE_ORDER_MARK) {
            text.next = BYTE_ORDER_MARK.len();
        }
        Ok(text)
    }

    pub fn is_packed(&self) -> bool {
        self.is_packed
    }

    /// The first line that is not blank, if it comes within the first 64 KiB. It stays unread.
    pub fn first_line(&self) -> String {
        let start = String::from_utf8_lossy(&self.buffer[self.next..]);
        start.trim_start().split(['\n', '\r']).next().unwrap_or_default().trim_end().into()
    }

    /// A fault on the line that is being read.
    pub fn fault(&self, cause: impl Display) -> Error {
        Error::in_pattern(&self.name, Some(self.line), cause)
    }

    /// A fault of the file as a whole.
    pub fn file_fault(&self, cause: impl Display) -> Error {
        Error::in_pattern(&self.name, None, cause)
    }

    /// The next byte, with every line end given as one LF.
    #[inline]
    pub fn byte(&mut self) -> Result<Option<u8>> {
        if self.next == self.buffer.len() && !self.refill()? {
            return Ok(None);
        }
        let byte = self.buffer[self.next];
        self.next += 1;
        if byte != b'\n' && byte != b'\r' {
            return Ok(Some(byte));
        }
        self.end_line(byte)?;
        Ok(Some(b'\n'))
    }

    fn end_line(&mut self, end: u8) -> Result<()> {
        self.line += 1;
        if end == b'\r' {
            if self.next == self.buffer.len() {
                self.refill()?;
            }
            self.next += usize::from(self.buffer.get(self.next) == Some(&b'\n'));
        }
        Ok(())
    }

    /// The rest of the current line, or its start if it is very long. `None` at the end of the file.
    /// Bytes that are not UTF-8 are taken as Latin-1.
    pub fn peek_line(&mut self) -> Result<Option<String>> {
        let find_end = |bytes: &[u8]| bytes.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        if find_end(&self.buffer[self.next..]).is_none() {
            self.refill()?;
        }
        let rest = &self.buffer[self.next..];
        let line = &rest[..find_end(rest).unwrap_or(rest.len())];
        let latin1 = |_| line.iter().copied().map(char::from).collect();
        Ok((!rest.is_empty()).then(|| str::from_utf8(line).map_or_else(latin1, String::from)))
    }

    /// Moves past a line that [`Text::peek_line`] showed whole.
    pub fn skip_line(&mut self) -> Result<()> {
        for _ in 0..LONGEST_LINE {
            if matches!(self.byte()?, Some(b'\n') | None) {
                return Ok(());
            }
        }
        Err(self.fault("a line other than of cells is longer than the limit of 64 KiB"))
    }

    /// As [`Text::skip_line`], for a line that may be kept as a comment.
    pub fn skip_header_line(&mut self, line: &str) -> Result<()> {
        // Even an empty comment takes memory.
        self.header_len += line.len() + 32;
        if self.header_len > LONGEST_HEADER {
            return Err(self.fault("the text before the cells is over the limit of 16 MiB"));
        }
        self.skip_line()
    }

    /// Reads a packed file to its end, where its checksum is.
    pub fn finish(&mut self) -> Result<()> {
        if self.is_packed {
            io::copy(&mut self.source, &mut io::sink()).map_err(|error| self.read_error(error))?;
        }
        Ok(())
    }

    /// Drops what has been read and fills the buffer. False if nothing is left.
    #[cold]
    fn refill(&mut self) -> Result<bool> {
        self.buffer.drain(..self.next);
        self.next = 0;
        let room = (LONGEST_LINE - self.buffer.len()) as u64;
        let read = self.source.by_ref().take(room).read_to_end(&mut self.buffer);
        read.map_err(|error| self.read_error(error))?;
        Ok(!self.buffer.is_empty())
    }

    fn read_error(&self, error: io::Error) -> Error {
        match error.kind() {
            ErrorKind::UnexpectedEof if self.is_packed => self.file_fault("the file is cut short"),
            ErrorKind::InvalidInput | ErrorKind::InvalidData if self.is_packed => {
                self.file_fault(format!("the gzip data is damaged ({error})"))
            }
            _ => Error::reading(&self.name, error),
        }
    }
}
