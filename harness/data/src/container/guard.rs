//! The Parquet, XLSX and PDF libraries panic on some damaged files. Users get an error instead.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use ragtrial_core::{Error, Result};

thread_local! {
    static IS_GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Whatever `read` was using must not be used again after an error.
pub(crate) fn guarded<T>(path: &Path, read: impl FnOnce() -> Result<T>) -> Result<T> {
    // The hook prints a panic before it can be caught. All other panics still reach it.
    static QUIETED: Once = Once::new();
    QUIETED.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                report(panic);
            }
        }));
    });
    let was_guarded = IS_GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    IS_GUARDED.set(was_guarded);
    outcome.unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let said = formatted.or(panic.downcast_ref::<&str>().copied());
        let said = said.and_then(|said| said.lines().next());
        let cause = format!("it is damaged ({})", said.unwrap_or("the reader gave up"));
        Err(Error::cannot_read(path, cause).with_help("save or download the file again"))
    })
}
