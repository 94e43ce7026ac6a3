//! `ragtrial init`.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;

use ragtrial::{Error, Run};
use serde_json::json;

use super::arguments::DataFlags;
use super::output;

pub fn execute(file: &Path, out: &Path, data: DataFlags, as_json: bool) -> Result<(), Error> {
    let folder = out.parent().unwrap_or(Path::new(""));
    let spec = data.apply(Run::score(file)).starter_spec(folder)?;
    let written = File::create_new(out).and_then(|mut new| new.write_all(spec.as_bytes()));
    written.map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => Error::input(format!("{} exists already", out.display()))
            .with_help("choose another name with --out"),
        _ => Error::cannot_write(out, cause),
    })?;
    match as_json {
        true => output::print(json!({"out": out.to_string_lossy()})),
        false => output::print(format_args!(
            "wrote {0}\nnext: ragtrial run {0}",
            out.display()
        )),
    }
}
