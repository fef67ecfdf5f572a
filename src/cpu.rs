//! Keeps heavy computing from starving the threads that serve requests, or other computing.
//!
//! Each piece of heavy work has a rayon pool to itself. In a shared pool it would have to wait for
//! another's longest step, whereas the kernel shares the cores out fairly among pools.

use std::{
    ops::ControlFlow,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{Arc, Mutex, PoisonError},
};

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::{Semaphore, SemaphorePermit, oneshot};

use crate::watcher::Watcher;

/// Less text than this takes under a millisecond, which is not worth a change of threads.
const LIGHT_BYTES: usize = 16 * 1024;

/// Moving or removing a case in the index is about as much work as reading this much text.
pub const BYTES_PER_MOVE: usize = 100;

/// For work of unknown size.
pub const HEAVY: usize = usize::MAX;

static FOREGROUND: Pools = Pools::new(0);
static BACKGROUND: Pools = Pools::new(10);

/// Runs `work` on about `bytes` of text. Heavy work runs while this thread's other tasks move
/// elsewhere.
pub async fn run<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> T {
    if is_light(bytes) {
        return work();
    }
    let loan = FOREGROUND.lend().await;
    tokio::task::block_in_place(|| loan.pool.install(work))
}

/// Runs work of any length on threads that give way to all others. The watcher that `work` is
/// given says to stop once nobody waits for the result.
pub async fn aside<T: Send + 'static>(work: impl FnOnce(Watcher) -> T + Send + 'static) -> T {
    let (loan, (done, result)) = (BACKGROUND.lend().await, oneshot::channel());
    loan.pool.clone().spawn(move || {
        let watcher =
            |_| if done.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let outcome = catch_unwind(AssertUnwindSafe(|| work(&watcher)));
        drop(loan);
        drop(done.send(outcome));
    });
    result.await.expect("the work always answers").unwrap_or_else(|panic| resume_unwind(panic))
}

pub fn is_light(bytes: usize) -> bool {
    bytes < LIGHT_BYTES
}

struct Pools {
    turns: Semaphore,
    /// The last one back is lent first, while its memory is still warm.
    idle: Mutex<Vec<Arc<ThreadPool>>>,
    niceness: i32,
}

impl Pools {
    /// More than any one project's requests can take up.
    const COUNT: usize = 16;

    const fn new(niceness: i32) -> Self {
        Self { turns: Semaphore::const_new(Self::COUNT), idle: Mutex::new(Vec::new()), niceness }
    }

    async fn lend(&'static self) -> Loan {
        let turn = self.turns.acquire().await.expect("the semaphore is never closed");
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Loan { pool: idle.unwrap_or_else(|| self.start()), owner: self, _turn: turn }
    }

    fn start(&'static self) -> Arc<ThreadPool> {
        let give_way = |_| {
            // Elsewhere, a priority belongs to the whole process.
            if cfg!(target_os = "linux") {
                let _ = rustix::process::nice(self.niceness);
            }
        };
        let pool = ThreadPoolBuilder::new().start_handler(give_way).build();
        Arc::new(pool.expect("the system can start threads"))
    }
}

struct Loan {
    pool: Arc<ThreadPool>,
    owner: &'static Pools,
    _turn: SemaphorePermit<'static>,
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.owner.idle.lock().unwrap_or_else(PoisonError::into_inner).push(self.pool.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn work_aside_is_told_to_stop_once_its_caller_has_left() {
        let ((began, has_begun), (ended, has_ended)) = (oneshot::channel(), oneshot::channel());
        let caller = tokio::spawn(aside(move |watcher| {
            began.send(watcher(0.0)).unwrap();
            while watcher(0.0).is_continue() {}
            ended.send(()).unwrap();
        }));
        assert!(has_begun.await.unwrap().is_continue());
        caller.abort();
        has_ended.await.unwrap();
    }

    #[tokio::test(flavor = "multi_thread")]
    async fn work_that_takes_every_thread_of_its_pool_holds_up_no_other() {
        let gate = Arc::new(tokio::sync::RwLock::new(()));
        let closed = gate.clone().write_owned().await;
        let (began, mut beginnings) = tokio::sync::mpsc::unbounded_channel();
        let hog = tokio::spawn(run(HEAVY, move || {
            rayon::broadcast(|_| {
                began.send(()).unwrap();
                drop(gate.blocking_read());
            })
        }));
        for _ in 0..rayon::current_num_threads() {
            beginnings.recv().await.unwrap();
        }
        for bytes in [0, HEAVY] {
            assert_eq!(run(bytes, || rayon::join(|| 1, || 2)).await, (1, 2));
        }
        drop(closed);
        hog.await.unwrap();
    }
}
