//! A bounded grid as rows of words, for automata that do more than follow a rule.

use super::Universe;
use crate::cells::Cells;
use crate::error::Result;

const NO_ROWS: &str = "only a bounded grid under Engine::Dense has rows";

/// For a bounded grid under [`Engine::Dense`](crate::Engine::Dense). Rows count from its top, and
/// cell `x` of a row is bit `x % 64` of word `x / 64`.
pub trait Rows {
    /// Makes `words` hold row `y`.
    fn read_row(&self, y: usize, words: &mut Vec<u64>);

    /// All rows, one after the other.
    fn all_rows(&self) -> Vec<u64>;

    /// Hands each of these rows to `change`, with the value that comes with it.
    fn change_rows<T>(
        &mut self,
        rows: impl Iterator<Item = (usize, T)>,
        change: impl FnMut(&mut [u64], T),
    ) -> Result<()>;

    /// Says which generation the cells are.
    fn set_generation(&mut self, generation: u64);
}

impl Rows for Universe {
    fn read_row(&self, y: usize, words: &mut Vec<u64>) {
        let (Cells::Dense(dense), Some(size)) = (&self.cells, self.topology.size()) else {
            panic!("{NO_ROWS}");
        };
        dense.grid.read_row(0..size.width() as i64, y as i64, words);
    }

    fn all_rows(&self) -> Vec<u64> {
        let (mut all, mut row) = (Vec::new(), Vec::new());
        for y in 0..self.topology.size().expect(NO_ROWS).height() as usize {
            self.read_row(y, &mut row);
            all.extend_from_slice(&row);
        }
        all
    }

    fn change_rows<T>(
        &mut self,
        rows: impl Iterator<Item = (usize, T)>,
        mut change: impl FnMut(&mut [u64], T),
    ) -> Result<()> {
        let (Cells::Dense(dense), Some(size)) = (&mut self.cells, self.topology.size()) else {
            panic!("{NO_ROWS}");
        };
        let mut words = Vec::new();
        for (y, value) in rows {
            dense.grid.read_row(0..size.width() as i64, y as i64, &mut words);
            change(&mut words, value);
            dense.grid.write_row(0..size.width() as i64, y as i64, &words)?;
        }
        if !words.is_empty() {
            dense.grid.tighten();
            self.findings.forget_the_cells();
        }
        Ok(())
    }

    fn set_generation(&mut self, generation: u64) {
        self.generation = generation.into();
    }
}
