//! Keeps heavy computing from starving the threads that serve requests.

use std::sync::LazyLock;

use tokio::sync::Semaphore;

/// Less text than this takes under a millisecond, which is not worth a change of threads.
const LIGHT_BYTES: usize = 16 * 1024;

/// Moving or removing a case in the index is about as much work as reading this much text.
pub const BYTES_PER_MOVE: usize = 100;

/// For work of unknown size.
pub const HEAVY: usize = usize::MAX;

/// At least two, so that one long piece of work never blocks all others.
static TURNS: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(rayon::current_num_threads().max(2)));

/// Runs `work` on about `bytes` of text. Heavy work waits its turn, and runs while this thread's
/// other tasks move elsewhere.
pub async fn run<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    if is_light(bytes) {
        return work();
    }
    let _turn = TURNS.acquire().await;
    tokio::task::block_in_place(work)
}

pub fn is_light(bytes: usize) -> bool {
    bytes < LIGHT_BYTES
}
