//! How long work reports its progress and learns that it should stop.

use std::ops::ControlFlow;

/// Hears the share done, and may stop the work.
pub type Watcher<'a> = &'a (dyn Fn(f32) -> ControlFlow<()> + Sync);
