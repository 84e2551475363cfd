//! Golly's extended run-length encoding.

mod read;
mod write;

pub(super) use read::{read_cells, read_header};
pub(crate) use write::RleWriter;
