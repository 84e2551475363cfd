//! Tests of the built binary.

mod bench;
mod cases;
mod errors;
mod golly;
#[cfg(unix)]
mod interrupts;
mod jumps;
mod output;
mod run;
mod sandbox;
mod saves;
