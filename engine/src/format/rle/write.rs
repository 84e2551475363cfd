use std::io::{self, Write};
use std::ops::Range;

use crate::pattern::{CommentKind, Header};

const LONGEST_LINE: usize = 70;
const CHUNK: usize = 1 << 16;

/// Writes a header, and then runs of live cells as they come.
pub(crate) struct RleWriter<'a> {
    out: &'a mut dyn Write,
    pending: Vec<u8>,
    line_len: usize,
    /// Where the next cell would go.
    x: u64,
    y: u64,
}

impl<'a> RleWriter<'a> {
    pub fn new(out: &'a mut dyn Write, header: &Header) -> io::Result<Self> {
        let mut pending = Vec::new();
        // Golly reads this line only if it is the first.
        let (x, y) = header.position.clone().unwrap_or_default();
        writeln!(pending, "#CXRLE Pos={x},{y} Gen={}", header.generation)?;
        for comment in &header.comments {
            let tag = match comment.kind {
                CommentKind::Name => 'N',
                CommentKind::Author => 'O',
                CommentKind::Remark => 'C',
            };
            writeln!(pending, "{}", format!("#{tag} {}", comment.text()).trim_end())?;
        }
        let (width, height) = header.claimed_size;
        let suffix = header.topology.map(|topology| format!(":{topology}")).unwrap_or_default();
        writeln!(pending, "x = {width}, y = {height}, rule = {}{suffix}", header.rule)?;
        Ok(Self { out, pending, line_len: 0, x: 0, y: 0 })
    }

    /// Runs come in reading order, counted from the header's position, and do not touch.
    pub fn add_run(&mut self, xs: Range<u64>, y: u64) -> io::Result<()> {
        if y > self.y {
            self.push(y - self.y, b'$');
            (self.x, self.y) = (0, y);
        }
        if xs.start > self.x {
            self.push(xs.start - self.x, b'b');
        }
        self.push(xs.end - xs.start, b'o');
        self.x = xs.end;
        if self.pending.len() >= CHUNK {
            self.out.write_all(&self.pending)?;
            self.pending.clear();
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.push(1, b'!');
        self.pending.push(b'\n');
        self.out.write_all(&self.pending)
    }

    fn push(&mut self, count: u64, tag: u8) {
        let digits = if count == 1 { 0 } else { count.ilog10() + 1 };
        let len = digits as usize + 1;
        if self.line_len + len > LONGEST_LINE {
            self.pending.push(b'\n');
            self.line_len = 0;
        }
        self.line_len += len;
        for place in (0..digits).rev() {
            self.pending.push(b'0' + (count / 10u64.pow(place) % 10) as u8);
        }
        self.pending.push(tag);
    }
}
