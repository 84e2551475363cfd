//! Advancing a whole tree by a power of two, collecting garbage as needed.

use std::time::Instant;

use super::crew::{Stop, Task};
use super::future::LARGEST_BATCH;
use super::periodic::Period;
use super::store::{Id, Quad, bytes_of};
use super::{Tree, alone_at, with_stack_for};
use crate::circuit::RuleCircuit;
use crate::{Bytes, Control, Simd, Size};

/// As a multiple of the squares that the cells are made of.
const ROOM_TO_WORK: usize = 4;

/// What all jumps of one run have in common.
pub(crate) struct Jump<'a> {
    pub circuit: RuleCircuit,
    pub simd: Simd,
    pub threads: usize,
    /// Its sides are powers of two, and it lies to the right of and below (0, 0).
    pub torus: Option<Size>,
    pub control: &'a Control,
}

impl Tree {
    /// Advances by 2^`exponent` generations. If it stops, the cells are as they were.
    pub fn jump(
        &mut self,
        jump: &Jump,
        exponent: u32,
        deadline: Option<Instant>,
    ) -> Result<(), Stop> {
        with_stack_for(self.level.max(exponent), || {
            let (mut batch, mut just_collected) = (LARGEST_BATCH, false);
            loop {
                let (outcome, unfinished) = self.attempt(jump, exponent, batch, deadline);
                if outcome != Err(Stop::Full) {
                    return outcome;
                }
                if self.store.may_grow() && self.store.grow(jump.threads).is_ok() {
                    continue;
                }
                self.store.collect(&mut self.quadrants, &unfinished, jump.threads);
                // With less room than this, nearly all of the time would go to collecting.
                let is_crowded = self.store.len() > self.store.capacity() / 8 * 7;
                let has_worked = unfinished.len() > 1;
                if just_collected && !has_worked || is_crowded && batch == 1 {
                    return outcome;
                }
                // A smaller batch has fewer nodes to keep.
                if self.store.len() > self.store.capacity() / 2 {
                    batch = batch.div_ceil(4);
                }
                just_collected = true;
            }
        })
    }

    /// Whether a shorter jump is worth trying after one that found no room.
    pub fn leaves_room_to_work(&self) -> bool {
        self.store.size_of(&self.quadrants) <= self.store.capacity() / ROOM_TO_WORK
    }

    /// What its cells and the room to work on them take, without the memo.
    pub fn memory(&self) -> Bytes {
        bytes_of(ROOM_TO_WORK * self.store.size_of(&self.quadrants))
    }

    /// Also returns the nodes that were left unfinished.
    fn attempt(
        &mut self,
        jump: &Jump,
        exponent: u32,
        batch: usize,
        deadline: Option<Instant>,
    ) -> (Result<(), Stop>, Vec<Id>) {
        let period = jump.torus.map(Period::of);
        let surroundings = match period {
            Some(period) => self.tiled(period, exponent),
            None => self.with_room_to_grow(exponent),
        };
        let Ok((root, level)) = surroundings else { return (Err(Stop::Full), Vec::new()) };

        let attempt = self.store.next_attempt();
        // Each worker's stack has to be kept, so a crowded store has only one.
        let threads = if batch == LARGEST_BATCH { jump.threads } else { 1 };
        let store = &self.store;
        let task = Task { store, jump, root, level, exponent, attempt, batch, threads, deadline };
        let (future, unfinished) = task.run();

        let outcome = future.and_then(|future| {
            (self.quadrants, self.level) = match period {
                Some(period) => self.untiled(period, future, level - 1)?,
                None => (self.store.children(future), level - 2),
            };
            self.trim();
            Ok(())
        });
        (outcome, unfinished)
    }

    /// A node whose middle half holds all that the pattern can reach, even at the speed of light.
    fn with_room_to_grow(&mut self, exponent: u32) -> Result<(Id, u32), Stop> {
        let level = self.level.max(exponent) + 2;
        let quadrants = self.padded(level)?;
        Ok((self.store.join(quadrants)?, level + 1))
    }

    /// Copies of the torus, so many that the middle half of them begins at the corner of one.
    fn tiled(&mut self, period: Period, exponent: u32) -> Result<(Id, u32), Stop> {
        let torus = self.padded(period.level())?[3];
        let mut tiling = period.repeat(&mut self.store, torus)?;
        let level = period.level().max(exponent) + 2;
        for _ in period.level()..level {
            tiling = self.store.join([tiling; 4])?;
        }
        Ok((tiling, level))
    }

    fn untiled(&mut self, period: Period, tiling: Id, level: u32) -> Result<(Quad, u32), Stop> {
        let square =
            (period.level()..level).fold(tiling, |square, _| self.store.children(square)[0]);
        Ok((alone_at(3, period.crop(&mut self.store, square)?), period.level()))
    }
}
