//! Asking the world, and what its reports offer: a file, and a visit to a child world.

use std::path::PathBuf;

use warplife_engine::Generations;
use warplife_worlds::{Action, Effect, Report, Trigger, Values};

use super::{App, Intent};
use crate::camera::Camera;
use crate::runner::{Question, Request, Source};

/// The report that is shown.
pub struct Answer {
    pub report: Report,
    pub generation: Generations,
    question: Question,
    /// Whether it is to be asked anew once the world has come to rest.
    is_outdated: bool,
}

/// What the window had of a world while it shows a child of that.
pub(super) struct Home {
    camera: Camera,
    file: Option<PathBuf>,
    saved_drawing: Option<u64>,
    pub has_unsaved_drawing: bool,
    answer: Option<Answer>,
    plotted: usize,
}

impl App {
    pub fn action_for(&self, trigger: Trigger) -> Option<Action> {
        self.status.kind.actions().iter().copied().find(|action| action.trigger == trigger)
    }

    /// `at` is a pixel of the view.
    pub fn ask(&mut self, action: Action, at: Option<[i64; 2]>) {
        let point = at.map(|at| self.camera.point_at(at));
        self.runner.send(Request::Ask(Question { action: action.name, point }));
    }

    pub(super) fn show_answer(
        &mut self,
        question: Question,
        generation: Generations,
        report: Report,
    ) {
        // What was not pointed at has to be found.
        let is_new = self.answer.as_ref().is_none_or(|old| !old.is_outdated);
        if let Some(place) = report.place.as_ref().filter(|_| is_new && question.point.is_none()) {
            self.keeps_fitting = false;
            self.camera.centre_on(&(place.left.clone(), place.top.clone()));
        }
        self.answer = Some(Answer { report, generation, question, is_outdated: false });
    }

    /// A report follows steps that are made by hand. While the world runs it holds still, so that it
    /// can be read, and its offers are those that were seen.
    pub(super) fn outdate_the_answer(&mut self) {
        if let Some(answer) = self.answer.as_mut().filter(|it| it.question.point.is_some()) {
            answer.is_outdated = true;
        }
    }

    /// For when the world has nothing more to do.
    pub(super) fn renew_the_answer(&mut self) {
        if let Some(answer) = self.answer.as_mut().filter(|answer| answer.is_outdated) {
            answer.is_outdated = false;
            self.runner.send(Request::Ask(answer.question));
        }
    }

    pub(super) fn visit_the_child(&mut self) {
        if let Some((_, child)) = self.answer.as_ref().and_then(|it| it.report.child.clone()) {
            self.intend(Intent::Enter(Source::Child(child)));
        }
    }

    pub(super) fn leave_home(&mut self, has_unsaved_drawing: bool) {
        self.home = Some(Home {
            camera: self.camera.clone(),
            file: self.file.clone(),
            saved_drawing: self.saved_drawing,
            has_unsaved_drawing,
            answer: self.answer.take(),
            plotted: self.plotted,
        });
    }

    pub(super) fn come_home(&mut self, home: Home) {
        (self.camera, self.file, self.saved_drawing) = (home.camera, home.file, home.saved_drawing);
        (self.answer, self.plotted, self.wants_first_view) = (home.answer, home.plotted, false);
        self.fields.describe(&self.status);
    }

    /// The name of the n-th layer of the world's picture, and the mode after its present one.
    pub(super) fn next_mode(&self, layer: u8) -> Option<(&'static str, String)> {
        let mut layers = self.status.parameters.iter().filter(|it| it.effect == Effect::View);
        let layer = layers.nth(layer.into())?;
        let Values::OneOf(modes) = &layer.values else { return None };
        let own = modes.iter().position(|mode| *mode == layer.value)?;
        Some((layer.name, modes[(own + 1) % modes.len()].clone()))
    }
}
