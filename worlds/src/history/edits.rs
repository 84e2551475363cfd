//! The edits of a run, in order, and those that were undone.

use warplife_engine::{Bytes, Generations};

use crate::Edit;

pub(super) struct Entry {
    pub generation: Generations,
    pub edit: Edit,
    /// Whether it is undone along with the one before.
    continues: bool,
    /// Whether it changes only [marks](crate::Changes::Marks). Those are never undone or redone.
    pub is_a_mark: bool,
    /// Unlike any other of the run.
    serial: u64,
}

#[derive(Default)]
pub(super) struct Edits {
    pub done: Vec<Entry>,
    /// The next to be redone is last.
    undone: Vec<Entry>,
    /// The last drawing that a reset has undone, for as long as it can be redone.
    shelved: Option<u64>,
    serial: u64,
    memory: u64,
}

impl Edits {
    /// Replaces all edits after the first `kept`.
    pub fn add(&mut self, kept: usize, generation: Generations, edit: Edit, continues: bool) {
        for entry in self.done.drain(kept..).chain(self.undone.drain(..)) {
            self.memory -= entry.edit.memory().0;
        }
        self.memory += edit.memory().0;
        (self.serial, self.shelved) = (self.serial + 1, None);
        self.done.push(Entry {
            generation,
            edit,
            continues,
            is_a_mark: false,
            serial: self.serial,
        });
    }

    /// It comes after the first `edits`, and later marks give way to it.
    pub fn mark(&mut self, edits: usize, generation: Generations, edit: Edit) {
        self.drop_marks_from(edits);
        self.memory += edit.memory().0;
        self.done.insert(
            edits,
            Entry { generation, edit, continues: false, is_a_mark: true, serial: 0 },
        );
    }

    fn drop_marks_from(&mut self, first: usize) {
        let marks = self.done.extract_if(first.., |entry| entry.is_a_mark);
        self.memory -= marks.map(|entry| entry.edit.memory().0).sum::<u64>();
    }

    fn drop_marks_after(&mut self, generation: &Generations) {
        self.drop_marks_from(self.done.partition_point(|entry| entry.generation <= *generation));
    }

    /// Whether an edit now, after `edits` others, could be undone along with the last of those.
    pub fn can_continue(&self, edits: usize, generation: &Generations) -> bool {
        edits == self.done.len()
            && self.undone.is_empty()
            && self.done.last().is_some_and(|it| it.generation == *generation)
    }

    /// Returns the generation of what was undone.
    pub fn undo(&mut self) -> Option<Generations> {
        let first = self.done.iter().rposition(|entry| !entry.continues && !entry.is_a_mark)?;
        self.drop_marks_from(first);
        self.undone.extend(self.done.drain(first..).rev());
        self.undone.last().map(|entry| entry.generation.clone())
    }

    /// Undoes all edits after a generation. Nobody asked to be rid of those, so they still count.
    pub fn shelve_after(&mut self, generation: &Generations) {
        let drawing = self.drawing();
        self.drop_marks_after(generation);
        while self.done.last().is_some_and(|entry| entry.generation > *generation) {
            self.undo();
        }
        self.shelved = drawing.filter(|_| drawing != self.last_drawing(self.done.len()));
    }

    /// Tells apart all that has been drawn, if anything has.
    pub fn drawing(&self) -> Option<u64> {
        self.shelved.or(self.last_drawing(self.done.len()))
    }

    /// Returns the generation of what was redone, and how many edits come before it.
    pub fn redo(&mut self) -> Option<(Generations, usize)> {
        let entry = self.undone.pop()?;
        self.drop_marks_after(&entry.generation);
        let place = (entry.generation.clone(), self.done.len());
        self.done.push(entry);
        while let Some(entry) = self.undone.pop_if(|entry| entry.continues) {
            self.done.push(entry);
        }
        self.shelved.take_if(|serial| self.done.last().is_some_and(|last| last.serial >= *serial));
        Some(place)
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Tells apart what the first `edits` have drawn, if they have.
    pub fn last_drawing(&self, edits: usize) -> Option<u64> {
        self.done[..edits].iter().rfind(|entry| entry.edit.is_drawing()).map(|entry| entry.serial)
    }

    pub fn memory(&self) -> Bytes {
        Bytes(self.memory)
    }
}
