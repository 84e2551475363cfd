//! Advancing a universe: in one engine, or in whichever is faster at the time.

mod periods;
mod race;

use std::time::Instant;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use race::{Race, Trials};

use crate::cells::{Cells, tree_can_run, tree_of};
use crate::circuit::RuleCircuit;
use crate::dense::{Cycle, CycleWatch, Dense};
use crate::error::{Error, Result};
use crate::hashlife::{Jump, Stages, Stop, Tree};
use crate::{Control, Engine, Generations, Options, Topology};

/// So few generations are stepped without looking for a faster way, which would cost more than
/// it could save.
const SHORT_RUN: u64 = 2000;

/// Generations between looks at a dense run. The common periods divide it, so a cycle usually
/// shows between one look and the next.
const STRIDE: u64 = 240;

/// What advancing has found out, for later advances and for reports.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    pub cycle: Option<Cycle>,
    /// Whether some generation was reached without the dense engine computing it.
    pub has_skipped: bool,
    trials: Trials,
    /// It outlasts an advance, so that a run in many parts finds its cycle too.
    watch: CycleWatch,
    /// The generations that the dense engine has stepped in a row under that watch.
    watched: u64,
    /// So that going on does not begin with short jumps again.
    stages: Stages,
}

impl Findings {
    /// For cells that are known to be chaotic.
    pub fn of_a_soup() -> Self {
        Self { trials: Trials::not_at_once(), ..Self::default() }
    }

    /// For cells that have changed other than by advancing.
    pub fn forget_the_cells(&mut self) {
        (self.cycle, self.stages) = (None, Stages::default());
        self.end_the_watch();
        self.trials.forget_the_slowest();
        self.forget_the_lack_of_room();
    }

    pub fn forget_the_lack_of_room(&mut self) {
        self.trials.dense_has_no_room = false;
    }

    fn end_the_watch(&mut self) {
        (self.watch, self.watched) = (CycleWatch::default(), 0);
    }
}

/// One advance.
pub(crate) struct Pilot<'a> {
    pub generation: &'a mut Generations,
    pub findings: &'a mut Findings,
    pub remaining: BigUint,
    /// At generation 0.
    pub circuit: &'a RuleCircuit,
    pub topology: Topology,
    pub options: &'a Options,
    pub control: &'a Control,
}

/// Why HashLife did not get to the end.
enum Halt {
    /// The dense engine would be faster.
    Behind,
    Failed(Error),
}

impl Pilot<'_> {
    pub fn advance(&mut self, cells: &mut Cells) -> Result<()> {
        let mut stages = std::mem::take(&mut self.findings.stages);
        let outcome = self.advance_in(cells, &mut stages);
        let is_unfinished = matches!(outcome, Err(Error::Cancelled));
        self.findings.stages = if is_unfinished { stages } else { stages.for_another_run() };
        outcome
    }

    fn advance_in(&mut self, cells: &mut Cells, stages: &mut Stages) -> Result<()> {
        let is_auto = self.options.engine == Engine::Auto;
        // Each engine is the other's way out of a lack of memory, but not back again.
        let mut outgrown_at = None;
        while !self.remaining.is_zero() {
            if cells.is_empty() {
                // Nothing comes of nothing, since no circuit has B0.
                self.skip(&self.remaining.clone());
                break;
            }
            let outcome = match cells {
                Cells::Dense(dense) if is_auto => match self.step_and_watch(dense) {
                    Ok(Some((tree, stages_so_far))) => {
                        (*cells, *stages) = (Cells::Tree(tree), stages_so_far);
                        Ok(())
                    }
                    other => other.map(drop),
                },
                Cells::Dense(dense) => self.step(dense, u64::MAX),
                Cells::Tree(tree) => match self.jump_on(tree, stages, is_auto) {
                    Ok(()) => Ok(()),
                    Err(Halt::Failed(error)) => Err(error),
                    Err(Halt::Behind) => {
                        if cells.make_dense(self.topology, self.options).is_err() {
                            self.findings.trials.dense_has_no_room = true;
                        }
                        Ok(())
                    }
                },
            };
            let is_new = outgrown_at.as_ref() != Some(&self.remaining);
            if matches!(outcome, Err(Error::Outgrown(_)))
                && is_auto
                && is_new
                && self.change_engine(cells)
            {
                outgrown_at = Some(self.remaining.clone());
            } else {
                outcome?;
            }
        }
        Ok(())
    }

    fn change_engine(&mut self, cells: &mut Cells) -> bool {
        match cells {
            Cells::Tree(_) => cells.make_dense(self.topology, self.options).is_ok(),
            Cells::Dense(_) => {
                self.findings.trials.dense_has_no_room = true;
                self.tree_can_run() && cells.make_tree(self.options).is_ok()
            }
        }
    }

    fn tree_can_run(&self) -> bool {
        tree_can_run(self.topology)
    }

    /// For the generation at which so many remain.
    fn circuit_when(&self, remaining: &BigUint) -> RuleCircuit {
        let terms = [self.generation.as_biguint(), &self.remaining, remaining];
        self.circuit.after(terms.map(|term| u64::from(term.bit(0))).iter().sum())
    }

    fn count_as_done(&mut self, generations: &BigUint) {
        self.remaining -= generations;
        self.generation.add(generations);
    }

    fn skip(&mut self, generations: &BigUint) {
        self.findings.end_the_watch();
        self.findings.has_skipped |= !generations.is_zero();
        self.control.add_progress(generations.to_f64().unwrap_or(f64::INFINITY));
        self.count_as_done(generations);
    }

    /// Steps `most` generations, or all that remain.
    fn step(&mut self, dense: &mut Dense, most: u64) -> Result<()> {
        let count = self.remaining.to_u64().map_or(most, |remaining| remaining.min(most));
        let (done, outcome) =
            dense.advance(&self.circuit_when(&self.remaining), count, self.control);
        self.count_as_done(&done.into());
        self.findings.watched += done;
        outcome
    }

    /// Steps to the end, or until a tree has proved faster. That tree holds the current generation.
    fn step_and_watch(&mut self, dense: &mut Dense) -> Result<Option<(Tree, Stages)>> {
        while self.findings.cycle.is_none()
            && self.remaining >= SHORT_RUN.into()
            && !dense.grid.is_empty()
        {
            self.step(
                dense,
                self.findings.watched.next_multiple_of(STRIDE) - self.findings.watched,
            )?;
            let start = Instant::now();
            self.step(dense, STRIDE)?;
            self.findings.trials.stepped(STRIDE, start.elapsed());

            if self.topology != Topology::PLANE && self.look_for_cycle(dense)? {
                continue;
            }
            if self.tree_can_run()
                && let Some(faster) = self.try_tree(dense)
            {
                return Ok(Some(faster));
            }
        }
        if let Some(cycle) = self.findings.cycle {
            self.skip_periods(dense, cycle)?;
        } else if self.control.to_come() >= SHORT_RUN as f64 && self.tree_can_run() {
            return self.step_part_of_a_long_run(dense);
        }
        self.step(dense, u64::MAX).map(|()| None)
    }

    /// As [`Pilot::step_and_watch`], for an advance that is too short to have a trial of its own.
    fn step_part_of_a_long_run(&mut self, dense: &mut Dense) -> Result<Option<(Tree, Stages)>> {
        let Some(count) =
            self.remaining.to_u64().filter(|&count| count > 0 && !dense.grid.is_empty())
        else {
            return Ok(None);
        };
        if self.findings.trials.has_timed_the_dense_engine()
            && let Some(faster) = self.try_tree(dense)
        {
            return Ok(Some(faster));
        }
        let start = Instant::now();
        self.step(dense, count)?;
        self.findings.trials.stepped(count, start.elapsed());
        Ok(None)
    }

    /// Races a copy of the cells in HashLife, if it is time for that. A copy that loses is dropped,
    /// and leaves no trace but the time.
    fn try_tree(&mut self, dense: &Dense) -> Option<(Tree, Stages)> {
        let to_come = self.control.to_come().max(self.remaining.to_f64().unwrap_or(f64::INFINITY));
        let allowance = self.findings.trials.allowance(to_come, self.topology)?;
        let start = Instant::now();
        let winner = self.race_a_copy(dense, allowance, start);
        self.findings.trials.tried(allowance, start.elapsed());
        winner
    }

    fn race_a_copy(
        &mut self,
        dense: &Dense,
        allowance: f64,
        start: Instant,
    ) -> Option<(Tree, Stages)> {
        let held = if self.topology == Topology::PLANE {
            dense.memory()
        } else {
            dense.memory_with_copy()
        };
        let mut tree =
            tree_of(&dense.grid, (0, 0), self.options.memory, held, self.control).ok()?;
        let mut race = self.findings.trials.challenge(&tree, allowance, start, self.options);
        let (mut stages, mut remaining) = (Stages::default(), self.remaining.clone());
        while !remaining.is_zero() && !race.is_won() {
            remaining -= self.stage(&mut tree, &mut stages, &remaining, Some(&mut race)).ok()?;
        }
        tree.set_limit(self.options.memory);
        self.skip(&(&self.remaining - remaining));
        Some((tree, stages))
    }

    fn jump_on(
        &mut self,
        tree: &mut Tree,
        stages: &mut Stages,
        may_leave: bool,
    ) -> Result<(), Halt> {
        let may_leave = may_leave && !self.findings.trials.dense_has_no_room;
        let mut race = may_leave.then(|| self.findings.trials.defence(tree));
        while !self.remaining.is_zero() && !tree.is_empty() {
            let generations = self.stage(tree, stages, &self.remaining, race.as_mut())?;
            self.skip(&generations);
        }
        Ok(())
    }

    /// Makes the next jump towards `remaining`, and returns its length.
    fn stage(
        &self,
        tree: &mut Tree,
        stages: &mut Stages,
        remaining: &BigUint,
        mut race: Option<&mut Race>,
    ) -> Result<BigUint, Halt> {
        let (circuit, simd, control) =
            (self.circuit_when(remaining), self.options.simd, self.control);
        let threads = self.options.threads.get();
        let jump = Jump { circuit, simd, threads, torus: self.topology.size(), control };
        let start = Instant::now();
        let mut was_late = false;
        loop {
            let exponent = stages.next(remaining, &jump.circuit);
            let deadline = race.as_mut().and_then(|race| {
                race.follow(tree, self.topology, self.options, was_late);
                race.deadline(start, exponent, remaining)
            });
            match tree.jump(&jump, exponent, deadline) {
                Ok(()) => {
                    stages.took(exponent, start.elapsed());
                    race.into_iter().for_each(|race| race.jumped(exponent, start.elapsed()));
                    return Ok(BigUint::from(1u8) << exponent);
                }
                Err(Stop::OutOfTime) if was_late => return Err(Halt::Behind),
                // The pattern may have grown, and with it the dense engine's time.
                Err(Stop::OutOfTime) => was_late = true,
                Err(Stop::Full) if exponent > 0 && tree.leaves_room_to_work() => {
                    stages.stay_below(exponent)
                }
                Err(Stop::Full) => return Err(Halt::Failed(Error::Outgrown(self.options.memory))),
                Err(Stop::Cancelled) => return Err(Halt::Failed(Error::Cancelled)),
            }
        }
    }
}
