//! `ragtrial init`.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use include_dir::{Dir, include_dir};
use serde_json::json;

use super::arguments::{DataFlags, local_path};
use super::output;
use crate::{Error, Run};

const QUICK_START: &str = "configs/quickstart.yaml";
static CONFIGS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../configs");
static DATASETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../datasets");
const SYSTEM: &[u8] = include_bytes!("../../../../examples/system.py");

#[derive(Args)]
pub struct Flags {
    /// Your data. Left out, the sample data and the starter configs are written here
    file: Option<PathBuf>,
    /// The spec to write for FILE; it must not exist yet [default: ragtrial.yaml]
    #[arg(long, value_name = "SPEC", requires = "file", value_parser = local_path())]
    out: Option<PathBuf>,
    #[command(flatten)]
    data: DataFlags,
}

pub fn execute(Flags { file, out, data }: Flags, as_json: bool) -> Result<(), Error> {
    let (result, said) = match file {
        Some(file) => {
            let out = out.unwrap_or("ragtrial.yaml".into());
            write_spec(&file, &out, data)?;
            let said = format!("wrote {0}\nnext: ragtrial run {0}", out.display());
            (json!({"out": out.to_string_lossy()}), said)
        }
        None if data.is_empty() => {
            let (written, kept) = write_built_in()?;
            let had = Some(kept.len()).filter(|&n| n > 0);
            let had = had
                .map(|n| format!(", and kept {n} that were there"))
                .unwrap_or_default();
            let said = format!(
                "wrote {} files in configs, datasets and examples{had}\nnext: ragtrial run {QUICK_START}",
                written.len()
            );
            (json!({"written": written, "kept": kept}), said)
        }
        None => return Err(Error::input("those flags describe a file").with_help("name it")),
    };
    output::print(if as_json { result.to_string() } else { said })
}

/// An installed command has no checkout around it, so the manual's specs may not be there yet.
pub fn offer_built_in(spec: &Path) -> Result<(), Error> {
    match !spec.exists() && built_in().iter().any(|(path, _)| path == spec) {
        true => Err(Error::cannot_read(spec, "there is no such file")
            .with_help("`ragtrial init` writes the starter configs and the sample data here")),
        false => Ok(()),
    }
}

fn write_spec(file: &Path, out: &Path, data: DataFlags) -> Result<(), Error> {
    let folder = out.parent().unwrap_or(Path::new(""));
    let spec = data.apply(Run::score(file)).starter_spec(folder)?;
    match create(out, spec.as_bytes())? {
        true => Ok(()),
        false => Err(Error::input(format!("{} exists already", out.display()))
            .with_help("choose another name with --out")),
    }
}

/// The files that were written, and those that were there already.
fn write_built_in() -> Result<(Vec<PathBuf>, Vec<PathBuf>), Error> {
    let (mut written, mut kept) = (Vec::new(), Vec::new());
    for (path, contents) in built_in() {
        let folder = path.parent().unwrap_or(&path);
        std::fs::create_dir_all(folder).map_err(|cause| Error::cannot_write(folder, cause))?;
        match create(&path, contents)? {
            true => written.push(path),
            false => kept.push(path),
        }
    }
    Ok((written, kept))
}

fn built_in() -> Vec<(PathBuf, &'static [u8])> {
    let mut files = vec![("examples/system.py".into(), SYSTEM)];
    let mut waiting = vec![("configs", &CONFIGS)];
    waiting.extend(DATASETS.dirs().map(|folder| ("datasets", folder)));
    while let Some((root, folder)) = waiting.pop() {
        waiting.extend(folder.dirs().map(|inner| (root, inner)));
        files.extend(
            folder
                .files()
                .map(|file| (Path::new(root).join(file.path()), file.contents())),
        );
    }
    // It says how the samples were made.
    let notice = DATASETS.get_file("README.md");
    files.extend(notice.map(|file| ("datasets/README.md".into(), file.contents())));
    files.sort();
    files
}

/// False when the file exists.
fn create(path: &Path, contents: &[u8]) -> Result<bool, Error> {
    match File::create_new(path).and_then(|mut new| new.write_all(contents)) {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(cause) => Err(Error::cannot_write(path, cause)),
    }
}
