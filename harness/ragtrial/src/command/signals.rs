//! Ctrl-C and SIGTERM: the first stops the run in good order, and the second the process.

use std::io::{self, Write};
use std::time::Duration;

use ragtrial::{Error, Interrupt};
use tokio::runtime::Builder;

use super::{UNFINISHED, output};

/// `timeout` and other wrappers pass on a signal that the process group has had already.
const ECHO: Duration = Duration::from_millis(200);

pub fn watch() -> Result<Interrupt, Error> {
    let interrupt = Interrupt::default();
    listen(interrupt.clone()).map_err(|e| Error::unfinished(format!("cannot start: {e}")))?;
    Ok(interrupt)
}

fn listen(interrupt: Interrupt) -> io::Result<()> {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let mut next_signal = runtime.block_on(async { signals() })?;
    let react = move || {
        runtime.block_on(next_signal());
        interrupt.raise();
        let error = interrupt.before_any_call().unwrap_or_else(|| {
            runtime.block_on(async {
                let _ = tokio::time::timeout(ECHO, next_signal()).await;
            });
            let notice = "stopping after the calls under way; press Ctrl-C again to leave at once";
            let _ = writeln!(io::stderr(), "\n{notice}");
            runtime.block_on(next_signal());
            Error::unfinished("interrupted twice, before the report was written")
                .with_help("run the same command again to go on; answered calls are kept")
        });
        output::error(&error);
        std::process::exit(UNFINISHED.into());
    };
    std::thread::Builder::new().spawn(react).map(drop)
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
