//! A call's latency is that of the request that was answered. Whatever sends a request restarts
//! the watch, so that queues, failed attempts and back-off are left out.

use std::cell::Cell;
use std::time::Instant;

tokio::task_local! {
    static STARTED: Cell<Instant>;
}

/// The call's result, and the milliseconds since the last [`restart`] within it.
pub(crate) async fn time<T>(call: impl Future<Output = T>) -> (T, f64) {
    let timed = async {
        let result = call.await;
        (
            result,
            STARTED.with(Cell::get).elapsed().as_secs_f64() * 1e3,
        )
    };
    STARTED.scope(Cell::new(Instant::now()), timed).await
}

/// Does nothing outside [`time`].
pub(crate) fn restart() {
    let _ = STARTED.try_with(|started| started.set(Instant::now()));
}
