//! Recording a run that may be edited and rewound meanwhile.

use warplife_engine::Generations;

use super::History;
use super::keyframes::Position;
use crate::{Edit, Recorder, Recording, Result, World};

pub(super) struct Tape {
    recorder: Recorder,
    /// How many of the run's edits came before it.
    first_edit: usize,
    /// Whether the run has left it for good.
    is_over: bool,
}

impl History {
    /// Begins a recording here, in place of any other. It reaches as far as the run gets, so rewinding
    /// takes nothing from it. A new future within it replaces the old one; a reset, or any change
    /// from before its start, ends it.
    pub fn record(&mut self) -> Result<()> {
        self.recover_if_lost()?;
        let (recorder, first_edit) = (Recorder::new(&*self.world)?, self.applied.unwrap_or(0));
        self.tape = Some(Tape { recorder, first_edit, is_over: false });
        Ok(())
    }

    /// The start of the recording under way, if there is one and it has not ended.
    pub fn recording_since(&self) -> Option<&Generations> {
        self.tape.as_ref().filter(|tape| !tape.is_over).map(|tape| tape.recorder.so_far().start())
    }

    /// Ends the recording if it has not ended, and hands it over.
    pub fn take_recording(&mut self) -> Result<Option<Recording>> {
        self.tape_with(Recorder::reach)?;
        Ok(self.tape.take().map(|tape| tape.recorder.into_recording()))
    }

    /// Shows the world to the recorder, unless it stands before what has been recorded.
    pub(super) fn tape_with(
        &mut self,
        show: fn(&mut Recorder, &dyn World) -> Result<()>,
    ) -> Result<()> {
        let Some((tape, applied)) = self.tape.as_mut().zip(self.applied) else { return Ok(()) };
        let unseen = self.edits.done.get(tape.first_edit + tape.recorder.edits()..applied);
        let Some(unseen) = unseen.filter(|_| !tape.is_over) else { return Ok(()) };
        unseen.iter().for_each(|it| tape.recorder.add_edit(it.generation.clone(), it.edit.clone()));
        show(&mut tape.recorder, &*self.world)
    }

    pub(super) fn next_stop_for_the_tape(&self, goal: &Generations) -> Option<Generations> {
        let tape = self.tape.as_ref().filter(|tape| !tape.is_over)?;
        tape.recorder.next_stop(&self.world.generation(), goal)
    }

    pub(super) fn end_the_tape(&mut self) {
        self.tape.iter_mut().for_each(|tape| tape.is_over = true);
    }

    pub(super) fn slip_into_the_tape(&mut self, here: &Position, edit: &Edit) {
        self.change_the_tape(here, |recorder, edits| {
            recorder.replace_marks(&here.generation, edits, edit)
        });
    }

    pub(super) fn fork_the_tape(&mut self, fork: &Position) {
        self.change_the_tape(fork, |recorder, edits| recorder.truncate(&fork.generation, edits));
    }

    /// `change` is told how many of the tape's own edits come before the place. A change before its
    /// start ends it instead, as its first keyframe would not lead to what follows.
    fn change_the_tape(&mut self, at: &Position, change: impl FnOnce(&mut Recorder, usize)) {
        let Some(tape) = self.tape.as_mut().filter(|tape| !tape.is_over) else { return };
        match at.edits.checked_sub(tape.first_edit) {
            Some(edits) if at.generation >= *tape.recorder.so_far().start() => {
                change(&mut tape.recorder, edits)
            }
            _ => tape.is_over = true,
        }
    }
}
