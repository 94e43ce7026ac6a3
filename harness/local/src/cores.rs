//! Shares the processor between requests.
//!
//! One request on each core wastes nothing on coordination, so that is the rule. A request
//! splits its larger steps only while cores are idle, which never changes its result.

use std::num::NonZero;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tokio::sync::Semaphore;
use tokio::task::JoinError;

static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
static TURNS: LazyLock<Semaphore> = LazyLock::new(|| Semaphore::new(*CORES));
static COMPUTING: AtomicUsize = AtomicUsize::new(0);

/// Fewer multiplications than this take less time than waking another thread.
const WORTH_SPLITTING: usize = 4_000_000;

pub fn count() -> usize {
    *CORES
}

/// Runs `work` off the async threads, first come first served.
pub async fn queue<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, JoinError> {
    // The turn goes with the work, which runs on even if its caller stops waiting.
    let turn = TURNS.acquire().await;
    tokio::task::spawn_blocking(move || {
        let _turn = turn;
        work()
    })
    .await
}

/// Marks one core as taken while it lives. A request that waits for another holds none.
pub struct Computing(());

impl Computing {
    pub fn start() -> Self {
        COMPUTING.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Drop for Computing {
    fn drop(&mut self) {
        COMPUTING.fetch_sub(1, Relaxed);
    }
}

/// Into how many parts a step of so many multiplications should be split now.
pub fn parts(multiplications: usize) -> usize {
    let share = *CORES / COMPUTING.load(Relaxed).max(1);
    share.min(multiplications / WORTH_SPLITTING).max(1)
}
