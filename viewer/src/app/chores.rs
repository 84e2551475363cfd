//! Work that would hold up the window, each piece on a thread of its own.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::{App, Wake};

type Result = Box<dyn FnOnce(&mut App) + Send>;

pub struct Chores {
    done: (Sender<Result>, Receiver<Result>),
    wake: Wake,
}

impl Chores {
    pub fn new(wake: Wake) -> Self {
        Self { done: mpsc::channel(), wake }
    }
}

impl App {
    /// Does `work` aside, and then `finish` on the window's thread.
    pub fn aside<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
        finish: impl FnOnce(&mut Self, T) + Send + 'static,
    ) {
        let (done, wake) = (self.chores.done.0.clone(), Arc::clone(&self.chores.wake));
        thread::spawn(move || {
            let result = work();
            if done.send(Box::new(move |app| finish(app, result))).is_ok() {
                wake();
            }
        });
    }

    pub(super) fn finish_chores(&mut self) {
        while let Ok(finish) = self.chores.done.1.try_recv() {
            finish(self);
        }
    }
}
