//! Plaintext: comments after `!`, then a line of `.` and `O` for each row.

use std::io::{self, BufWriter, Read, Write};
use std::ops::Range;

use super::text::Text;
use crate::error::Result;
use crate::pattern::{Comment, CommentKind, Header};
use crate::{Rule, Topology};

/// Whether a file that begins with this line is plaintext.
pub(super) fn begins(line: &str) -> bool {
    line.starts_with('!') || (!line.is_empty() && line.bytes().all(|byte| b".Oo*".contains(&byte)))
}

pub(super) fn read_header(text: &mut Text) -> Result<Header> {
    let mut header = Header::new(Rule::LIFE, Topology::Plane);
    while let Some(line) = text.peek_line()? {
        match line.trim().strip_prefix('!') {
            Some(comment) => header.comments.push(read_comment(comment.trim())),
            None if line.trim().is_empty() => {}
            None => break,
        }
        text.skip_header_line(&line)?;
    }
    Ok(header)
}

fn read_comment(text: &str) -> Comment {
    match text.split_once(':') {
        Some(("Name", name)) => Comment::new(CommentKind::Name, name.trim()),
        Some(("Author", author)) => Comment::new(CommentKind::Author, author.trim()),
        _ => Comment::new(CommentKind::Remark, text),
    }
}

/// Hands each live cell to `add_run(xs, y)`, in reading order.
pub(super) fn read_cells(
    text: &mut Text,
    mut add_run: impl FnMut(Range<i64>, i64) -> Result<()>,
) -> Result<()> {
    let (mut x, mut y) = (0, 0);
    while let Some(byte) = text.byte()? {
        match byte {
            b'.' => x += 1,
            b'O' | b'o' | b'*' => {
                add_run(x..x + 1, y)?;
                x += 1;
            }
            b'\n' => (x, y) = (0, y + 1),
            b'!' if x == 0 => text.skip_line()?,
            // Within a row, a space could as well be a dead cell as nothing.
            b' ' | b'\t' if text.peek_line()?.is_none_or(|rest| rest.trim().is_empty()) => {}
            _ => {
                return Err(
                    text.fault(format!("'{}' is not a cell: expected . or O", byte.escape_ascii()))
                );
            }
        }
    }
    Ok(())
}

/// Writes the comments, and then runs of live cells as they come.
pub(crate) struct PlaintextWriter<'a> {
    out: BufWriter<&'a mut dyn Write>,
    width: i64,
    /// Where the next cell would go.
    x: i64,
    y: i64,
}

impl<'a> PlaintextWriter<'a> {
    pub fn new(out: &'a mut dyn Write, header: &Header) -> io::Result<Self> {
        let mut out = BufWriter::new(out);
        for comment in &header.comments {
            let label = match comment.kind() {
                CommentKind::Name => "Name: ",
                CommentKind::Author => "Author: ",
                CommentKind::Remark => "",
            };
            writeln!(out, "!{label}{}", comment.text())?;
        }
        Ok(Self { out, width: header.claimed_size.0 as i64, x: 0, y: 0 })
    }

    pub fn add_run(&mut self, xs: Range<i64>, y: i64) -> io::Result<()> {
        while self.y < y {
            self.end_row()?;
        }
        self.fill_to(xs.start, b'.')?;
        self.fill_to(xs.end, b'O')
    }

    pub fn finish(mut self) -> io::Result<()> {
        // Even an empty pattern gets a cell, so that the file is not empty.
        self.width = self.width.max(1);
        self.end_row()?;
        self.out.flush()
    }

    fn end_row(&mut self) -> io::Result<()> {
        self.fill_to(self.width, b'.')?;
        (self.x, self.y) = (0, self.y + 1);
        self.out.write_all(b"\n")
    }

    fn fill_to(&mut self, x: i64, symbol: u8) -> io::Result<()> {
        io::copy(&mut io::repeat(symbol).take((x - self.x) as u64), &mut self.out)?;
        self.x = x;
        Ok(())
    }
}
