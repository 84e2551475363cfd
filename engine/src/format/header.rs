//! The lines that RLE and macrocell files have in common.

use std::io::{self, Write};

use super::text::Text;
use crate::Topology;
use crate::pattern::{Comment, CommentKind, Header};

/// Golly takes the rest of a much longer line for cells.
const LONGEST_COMMENT: usize = 1000;

/// What follows a `#`, as its first word and the rest.
pub(super) fn split_tag(line: &str) -> (&str, &str) {
    line.split_once([' ', '\t']).unwrap_or((line, ""))
}

/// From what follows the `#`.
pub(super) fn read_comment(line: &str) -> Comment {
    match split_tag(line) {
        ("N", name) => Comment::new(CommentKind::Name, name),
        ("O", author) => Comment::new(CommentKind::Author, author),
        ("C" | "c" | "", remark) => Comment::new(CommentKind::Remark, remark),
        _ => Comment::new(CommentKind::Remark, line),
    }
}

pub(super) fn write_comments(comments: &[Comment], out: &mut dyn Write) -> io::Result<()> {
    for comment in comments {
        let tag = match comment.kind() {
            CommentKind::Name => 'N',
            CommentKind::Author => 'O',
            CommentKind::Remark => 'C',
        };
        let mut rest = comment.text();
        loop {
            let line;
            (line, rest) = rest.split_at(rest.floor_char_boundary(LONGEST_COMMENT));
            writeln!(out, "{}", format!("#{tag} {line}").trim_end())?;
            if rest.is_empty() {
                break;
            }
        }
    }
    Ok(())
}

/// A rule, perhaps with the suffix for a grid, from the line that `text` is at.
pub(super) fn read_rule(spelling: &str, header: &mut Header, text: &Text) {
    let spelling = spelling.trim();
    let (rule, topology) = match spelling.split_once(':') {
        Some((rule, suffix)) => (rule.parse(), suffix.parse()),
        None => (spelling.parse(), Ok(Topology::Plane)),
    };
    header.rule_fault = rule.map(|rule| header.rule = rule).err().map(|why| text.fault(why));
    header.topology_fault =
        topology.map(|it| header.topology = it).err().map(|why| text.fault(why));
}
