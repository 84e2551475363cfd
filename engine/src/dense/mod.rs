//! The dense engine: one bit per cell, every generation computed.

mod axis;
mod block;
mod cycle;
mod draw;
mod grid;
mod kernel;
mod pass;
mod plan;
#[cfg(test)]
mod tests;
mod tile;
mod workers;

use ahash::AHashMap;
pub use cycle::Cycle;
pub(crate) use cycle::{CycleWatch, shift_between};
pub(crate) use grid::Grid;
use grid::TileId;
use pass::Pass;
pub(crate) use plan::PLANE_TILE_LEVEL;
use plan::Plan;
use tile::Tile;
use workers::Workers;

use crate::bits::Corner;
use crate::circuit::RuleCircuit;
use crate::error::Result;
use crate::rect::Rect;
use crate::simd::{Job, Vector};
use crate::soup::Soup;
use crate::{Bytes, Control, Options, Simd, Size, Topology};

pub(crate) struct Dense {
    pub grid: Grid,
    /// Tiles that the next pass writes into.
    spares: Vec<Tile>,
    plan: Plan,
    simd: Simd,
    workers: Workers,
}

fn plan_for(topology: Topology, options: &Options) -> Plan {
    match topology {
        Topology::Plane => Plan::for_plane(options),
        Topology::Torus(size) => Plan::for_torus(size, options),
    }
}

impl Dense {
    /// Empty, and so taking no memory yet.
    pub fn new(topology: Topology, options: &Options) -> Result<Self> {
        Self::planned(plan_for(topology, options), options.simd, options.memory)
    }

    fn planned(plan: Plan, simd: Simd, limit: Bytes) -> Result<Self> {
        let most_tiles = plan.most_tiles(limit, simd);
        let grid = Grid { x: plan.x, y: plan.y, tiles: AHashMap::new(), most_tiles, limit };
        Ok(Self { grid, spares: Vec::new(), plan, simd, workers: Workers::new(plan.threads)? })
    }

    /// The memory that it takes to step cells in so many squares of [`PLANE_TILE_LEVEL`], at least.
    pub fn memory_for(squares: u64, topology: Topology, options: &Options) -> Bytes {
        let plan = plan_for(topology, options);
        let tile_cells = (plan.x.tile_len * plan.y.tile_len) as u64;
        let tiles = squares.div_ceil(tile_cells.div_ceil(1 << (2 * PLANE_TILE_LEVEL)));
        plan.memory(tiles, options.simd)
    }

    /// The memory that it takes to step a patch of this size, wherever it lies.
    pub fn memory_for_patch(size: Size, topology: Topology, options: &Options) -> Bytes {
        let plan = plan_for(topology, options);
        let tiles = |side: u64, axis: axis::Axis| side.div_ceil(axis.tile_len as u64) + 1;
        plan.memory(tiles(size.width(), plan.x) * tiles(size.height(), plan.y), options.simd)
    }

    /// The memory that it takes to step the cells as they are.
    pub fn memory(&self) -> Bytes {
        self.plan.memory(self.grid.tiles.len() as u64, self.simd)
    }

    /// The same with room for a copy of the cells.
    pub fn memory_with_copy(&self) -> Bytes {
        Bytes(self.memory().0 + self.grid_bytes())
    }

    /// Frees the tiles that only stepping needs, and returns what the others take.
    pub fn drop_spares(&mut self) -> Bytes {
        self.spares = Vec::new();
        Bytes(self.grid_bytes())
    }

    fn grid_bytes(&self) -> u64 {
        self.grid.tiles.len() as u64 * self.plan.tile_bytes()
    }

    /// Replaces all cells by `area` of `soup`, whose (0, 0) goes to the top left of `area`.
    pub fn fill(&mut self, area: Rect, soup: Soup) -> Result<()> {
        let mut parts = Vec::new();
        for down in self.grid.y.spans(area.top..area.bottom) {
            for across in self.grid.x.spans(area.left..area.right) {
                self.grid.check_room(parts.len() + 1)?;
                parts.push((across, down, self.grid.new_tile()?));
            }
        }
        self.workers.for_each(&mut parts, true, |(across, down, tile), _| {
            let (first_word, x) = (across.in_range / 64, across.in_range % 64);
            let mut words = vec![0; (x + across.len).div_ceil(64)];
            for y in 0..down.len {
                let random = soup.row((down.in_range + y) as u64, first_word as u64);
                words.iter_mut().zip(random).for_each(|(word, random)| *word = random);
                let row =
                    Rect::new(across.in_tile as i64, (down.in_tile + y) as i64, across.len, 1);
                tile.write(row, Corner { words: &words, stride: 0, x });
            }
            Ok(())
        })?;
        let placed = |(across, down, tile): (axis::Span, axis::Span, Tile)| {
            (TileId { row: down.tile, column: across.tile }, tile)
        };
        self.grid.tiles = parts.into_iter().map(placed).collect();
        self.grid.tighten();
        Ok(())
    }

    /// Advances by `count` generations, or until no cell is alive or there is an error. Returns how
    /// many it completed.
    pub fn advance(
        &mut self,
        circuit: RuleCircuit,
        count: u64,
        control: &Control,
    ) -> (u64, Result<()>) {
        let Self { grid, spares, plan, simd, workers } = self;
        let mut done = 0;
        let outcome = workers.enter(|| {
            while done < count && !grid.is_empty() {
                let generations = (count - done).min(plan.depth as u64) as usize;
                Pass { circuit, generations, simd: *simd, workers, control }.run(grid, spares)?;
                done += generations as u64;
            }
            Ok(())
        });
        (done, outcome)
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
