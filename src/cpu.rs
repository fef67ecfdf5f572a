//! Keeps heavy computing from starving the threads that serve requests.

use std::{
    ops::ControlFlow,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::LazyLock,
};

use tokio::sync::{Semaphore, oneshot};

/// Less text than this takes under a millisecond, which is not worth a change of threads.
const LIGHT_BYTES: usize = 16 * 1024;

/// Moving or removing a case in the index is about as much work as reading this much text.
pub const BYTES_PER_MOVE: usize = 100;

/// For work of unknown size.
pub const HEAVY: usize = usize::MAX;

#[cfg(target_os = "linux")]
const NICENESS: i32 = 10;

/// At least two, so that one long piece of work never blocks all others.
static TURNS: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(rayon::current_num_threads().max(2)));

/// Many, because each may be long and must not keep a short one waiting.
static THREADS_ASIDE: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(8 * rayon::current_num_threads()));

/// Runs `work` on about `bytes` of text. Heavy work waits its turn, and runs while this thread's
/// other tasks move elsewhere.
pub async fn run<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    if is_light(bytes) {
        return work();
    }
    let _turn = TURNS.acquire().await;
    tokio::task::block_in_place(work)
}

/// Runs work of any length on a thread that gives way to all others. The function that `work` is
/// given says to stop once nobody waits for the result.
pub async fn aside<T: Send + 'static>(
    work: impl FnOnce(&(dyn Fn(f32) -> ControlFlow<()> + Sync)) -> T + Send + 'static,
) -> T {
    let (turn, (done, result)) = (THREADS_ASIDE.acquire().await, oneshot::channel());
    std::thread::spawn(move || {
        // Elsewhere, a priority belongs to the whole process.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(NICENESS);
        let watcher =
            |_| if done.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let outcome = catch_unwind(AssertUnwindSafe(|| work(&watcher)));
        drop((turn, done.send(outcome)));
    });
    result.await.expect("the thread always answers").unwrap_or_else(|panic| resume_unwind(panic))
}

pub fn is_light(bytes: usize) -> bool {
    bytes < LIGHT_BYTES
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
}
