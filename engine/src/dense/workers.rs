//! The threads of one universe.

use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::block::Scratch;
use crate::error::{Error, Result};

pub(super) struct Workers {
    /// `None` for one thread: the caller does the work.
    pool: Option<Arc<ThreadPool>>,
    /// One for each thread, so no lock is ever contended.
    scratch: Vec<Mutex<Scratch>>,
}

impl Workers {
    pub fn new(threads: usize) -> Result<Self> {
        let builder = ThreadPoolBuilder::new().num_threads(threads);
        let pool = (threads > 1).then(|| builder.thread_name(|i| format!("warplife-{i}")).build());
        let pool = pool.transpose().map_err(|error| Error::Threads(error.to_string()))?;
        Ok(Self::on(pool.map(Arc::new), threads))
    }

    fn on(pool: Option<Arc<ThreadPool>>, threads: usize) -> Self {
        Self { pool, scratch: (0..threads).map(|_| Mutex::default()).collect() }
    }

    pub fn count(&self) -> usize {
        self.scratch.len()
    }

    /// Runs `work` on one of the threads, so that its rounds of [`Workers::for_each`] follow each
    /// other without waking a sleeping caller in between.
    pub fn enter<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// Does `work` on every item, or stops early with one of its errors.
    pub fn for_each<T: Send>(
        &self,
        items: &mut [T],
        is_worth_sharing: bool,
        work: impl Fn(&mut T, &mut Scratch) -> Result<()> + Sync,
    ) -> Result<()> {
        let on_thread = |thread: usize, item: &mut T| {
            work(item, &mut self.scratch[thread].lock().unwrap_or_else(PoisonError::into_inner))
        };
        match self.pool.as_ref().filter(|_| is_worth_sharing) {
            // Items are large, so handing them out singly balances best.
            Some(pool) => pool.install(|| {
                let thread = || pool.current_thread_index().unwrap_or(0);
                items.par_iter_mut().with_max_len(1).try_for_each(|item| on_thread(thread(), item))
            }),
            None => items.iter_mut().try_for_each(|item| on_thread(0, item)),
        }
    }
}

impl Clone for Workers {
    /// Shares the threads.
    fn clone(&self) -> Self {
        Self::on(self.pool.clone(), self.scratch.len())
    }
}
