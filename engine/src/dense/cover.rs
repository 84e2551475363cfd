//! Covering parts of a tile with a few rectangles that are cheap to step.

use super::block::GROUP_WIDTH;
use crate::rect::Rect;

/// With more than this many, their margins cost about as much as stepping a whole tile.
const MOST_RECTANGLES: usize = 128;

/// Rectangles that hold all that was added. They may overlap.
pub(super) struct Cover {
    /// What stepping a rectangle adds on each side.
    margin: usize,
    rectangles: Vec<Rect>,
    is_crowded: bool,
}

impl Cover {
    pub fn new(margin: usize) -> Self {
        Self { margin, rectangles: Vec::new(), is_crowded: false }
    }

    /// Whether it has given up, and is one rectangle around everything.
    pub fn is_crowded(&self) -> bool {
        self.is_crowded
    }

    /// Joins it with others wherever that makes no more work.
    pub fn add(&mut self, mut new: Rect) {
        if new.is_empty() {
            return;
        }
        self.is_crowded |= self.rectangles.len() == MOST_RECTANGLES;
        while let Some(index) = self.rectangles.iter().rposition(|&old| {
            self.is_crowded || self.cost(old.hull(new)) <= self.cost(old) + self.cost(new)
        }) {
            new = new.hull(self.rectangles.swap_remove(index));
        }
        self.rectangles.push(new);
    }

    pub fn finish(self) -> Vec<Rect> {
        let hull = self.rectangles.iter().copied().fold(Rect::default(), Rect::hull);
        let apart: usize = self.rectangles.iter().map(|&it| self.cost(it)).sum();
        if self.cost(hull) < apart { vec![hull] } else { self.rectangles }
    }

    /// About the cells of the block that steps it.
    fn cost(&self, area: Rect) -> usize {
        const SPARE_ROWS: usize = 48;
        let read = area.with_margin(self.margin);
        (read.width() + GROUP_WIDTH / 2) * (read.height() + SPARE_ROWS)
    }
}
