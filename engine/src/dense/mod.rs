//! The dense engine: one bit per cell, every generation computed.

mod axis;
mod block;
mod circuit;
mod grid;
mod kernel;
mod pass;
mod plan;
#[cfg(test)]
mod tests;
mod tile;
mod workers;

pub(crate) use grid::Grid;
use grid::TileId;
use pass::Pass;
use plan::Plan;
use tile::Tile;
use workers::Workers;

use crate::bits::Corner;
use crate::error::{Error, Result};
use crate::rect::Rect;
use crate::simd::{Job, Vector};
use crate::soup::Soup;
use crate::{Control, Generations, Options, Rule, Simd, Size};

pub(crate) struct Dense {
    pub grid: Grid,
    pub has_skipped: bool,
    /// Tiles that the next pass writes into.
    spares: Vec<Tile>,
    /// Generations per pass.
    depth: usize,
    simd: Simd,
    workers: Workers,
}

impl Dense {
    /// An empty torus. It is refused now if it could outgrow the memory limit later.
    pub fn torus(size: Size, options: &Options) -> Result<Self> {
        let plan = Plan::new(size, options);
        let needed = plan.memory(options.simd);
        if needed > options.memory {
            return Err(Error::TooBig { size, needed, limit: options.memory });
        }
        Self::planned(plan, options.simd)
    }

    fn planned(plan: Plan, simd: Simd) -> Result<Self> {
        let (grid, workers) = (Grid::empty(plan.x, plan.y), Workers::new(plan.threads)?);
        Ok(Self { grid, has_skipped: false, spares: Vec::new(), depth: plan.depth, simd, workers })
    }

    /// Replaces every cell by that of `soup`.
    pub fn fill(&mut self, soup: Soup) -> Result<()> {
        let Grid { x, y, .. } = self.grid;
        let mut tiles = Vec::new();
        for row in 0..y.tile_count() as i64 {
            for column in 0..x.tile_count() as i64 {
                tiles.push((TileId { row, column }, self.grid.new_tile()?));
            }
        }
        self.workers.for_each(&mut tiles, |(id, tile), _| {
            let area = Rect::new(0, 0, x.used_len(id.column), y.used_len(id.row));
            let Rect { left, top, .. } = self.grid.place(*id, area);
            let mut words = vec![0; area.width().div_ceil(64)];
            for row in 0..area.height() {
                let random = soup.row(top as u64 + row as u64, left as u64 / 64);
                words.iter_mut().zip(random).for_each(|(word, random)| *word = random);
                let from = Corner { words: &words[..], stride: 0, x: 0 };
                tile.write(Rect::new(0, row as i64, area.width(), 1), from);
            }
            tile.tighten();
            Ok(())
        })?;
        self.grid.tiles = tiles.into_iter().filter(|(_, tile)| !tile.live().is_empty()).collect();
        Ok(())
    }

    /// Advances by `count` generations, adding them to `generation` as they are completed.
    pub fn advance(
        &mut self,
        rule: &Rule,
        count: &Generations,
        generation: &mut Generations,
        control: &Control,
    ) -> Result<()> {
        let Self { grid, has_skipped, spares, depth, simd, workers } = self;
        let mut remaining = count.clone();
        workers.enter(|| {
            while !grid.tiles.is_empty() {
                let generations = remaining.take_at_most(*depth as u64);
                if generations == 0 {
                    return Ok(());
                }
                Pass { rule, generations: generations as usize, simd: *simd, workers, control }
                    .run(grid, spares)?;
                *generation += &generations.into();
            }
            // Nothing comes of nothing.
            *has_skipped |= remaining != Generations::default();
            *generation += &remaining;
            control.add_progress(remaining.to_f64());
            Ok(())
        })
    }

    pub fn population(&self) -> u64 {
        struct Count<'a>(&'a Grid);
        impl Job for Count<'_> {
            type Output = u64;

            // A job only for the sake of the population-count instruction.
            #[inline(always)]
            fn run<V: Vector>(self) -> u64 {
                let mut population = 0;
                for tile in self.0.tiles.values() {
                    population += tile.population();
                }
                population
            }
        }
        self.simd.run(Count(&self.grid))
    }
}

impl Clone for Dense {
    /// Leaves the spare tiles behind, so a copy takes one bit per cell until it is advanced.
    fn clone(&self) -> Self {
        let (grid, workers) = (self.grid.clone(), self.workers.clone());
        Self { grid, spares: Vec::new(), workers, ..*self }
    }
}
