//! When a solver has to stop.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use crate::watcher::Watcher;

#[derive(Clone, Copy)]
pub(super) struct Clock<'a> {
    started: Instant,
    limit: Duration,
    /// For the piece of work at hand.
    deadline: Instant,
    watcher: Watcher<'a>,
}

impl<'a> Clock<'a> {
    pub fn new(started: Instant, limit: Duration, watcher: Watcher<'a>) -> Self {
        Self { started, limit, deadline: started + limit, watcher }
    }

    pub fn left(&self) -> Duration {
        self.left_at(0.0)
    }

    /// As `left`, for work that knows what share of it is done.
    pub fn left_at(&self, done: f32) -> Duration {
        let now = Instant::now();
        let used = (now - self.started).div_duration_f32(self.limit).min(1.0);
        match (self.watcher)(done.max(used)) {
            ControlFlow::Continue(()) => self.deadline.saturating_duration_since(now),
            ControlFlow::Break(()) => Duration::ZERO,
        }
    }

    pub fn is_up(&self) -> bool {
        self.left().is_zero()
    }

    pub fn at_most(self, time: Duration) -> Self {
        Self { deadline: self.deadline.min(Instant::now() + time), ..self }
    }
}
