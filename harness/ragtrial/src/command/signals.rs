//! Ctrl-C and SIGTERM: the first stops the work in good order, and the second the process.

use std::io::{self, Write};
use std::time::Duration;

use tokio::runtime::Builder;

use super::{UNFINISHED, output};
use crate::{Error, Interrupt};

/// `timeout` and other wrappers pass on a signal that the process group has had already.
const ECHO: Duration = Duration::from_millis(200);

pub fn watch() -> Result<Interrupt, Error> {
    let interrupt = Interrupt::default();
    let raised = interrupt.clone();
    let first = move || {
        raised.raise();
        raised.before_any_call()
    };
    let second = Error::unfinished("interrupted twice, before the report was written")
        .with_help("run the same command again to go on; answered calls are kept");
    listen(first, "calls", second).map(|()| interrupt)
}

/// For the service: it is ready at the first signal.
#[cfg(feature = "serve")]
pub fn stop() -> Result<impl Future<Output = ()>, Error> {
    let (announce, announced) = tokio::sync::oneshot::channel::<()>();
    let first = move || {
        drop(announce);
        None
    };
    let second = Error::unfinished("interrupted twice, before every request was answered");
    listen(first, "requests", second).map(|()| async { drop(announced.await) })
}

/// The process ends at once if `first` gives an error.
fn listen(
    first: impl FnOnce() -> Option<Error> + Send + 'static,
    awaited: &'static str,
    second: Error,
) -> Result<(), Error> {
    let cannot_start = |cause: io::Error| Error::unfinished(format!("cannot start: {cause}"));
    let runtime = Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(cannot_start)?;
    let mut next_signal = runtime
        .block_on(async { signals() })
        .map_err(cannot_start)?;
    let react = move || {
        runtime.block_on(next_signal());
        let error = first().unwrap_or_else(|| {
            runtime.block_on(async {
                let _ = tokio::time::timeout(ECHO, next_signal()).await;
            });
            let _ = writeln!(
                io::stderr(),
                "\nstopping after the {awaited} under way; press Ctrl-C again to leave at once"
            );
            runtime.block_on(next_signal());
            second
        });
        output::error(&error);
        std::process::exit(UNFINISHED.into());
    };
    let thread = std::thread::Builder::new().spawn(react);
    thread.map(drop).map_err(cannot_start)
}

#[cfg(unix)]
fn signals() -> io::Result<impl AsyncFnMut() + Send + use<>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut ctrl_c = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move || {
        tokio::select! {
            _ = ctrl_c.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn signals() -> io::Result<impl AsyncFnMut() + Send + use<>> {
    let mut ctrl_c = tokio::signal::windows::ctrl_c()?;
    Ok(async move || {
        ctrl_c.recv().await;
    })
}
