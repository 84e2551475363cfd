//! What the crate's tests share.

use std::io::Cursor;
use std::time::{Duration, Instant};

use warplife_engine::PatternFile;
use warplife_worlds::{Settings, World, life};

pub fn settings(grid: &str) -> Settings {
    let mut settings = Settings::default();
    (settings.topology, settings.seed) = (grid.parse().ok(), Some(1));
    settings
}

pub fn soup(grid: &str) -> Box<dyn World> {
    life::KIND.create(settings(grid)).unwrap()
}

pub fn pattern(rle: &str) -> Box<dyn World> {
    let mut settings = Settings::default();
    settings.pattern = Some(PatternFile::from_reader(Cursor::new(rle.to_owned()), "test").unwrap());
    life::KIND.create(settings).unwrap()
}

/// For what another thread does. The limit only ends a test that would hang.
#[track_caller]
pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !has_happened() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(1));
    }
}
