//! `ragtrial datasets`.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use ragtrial_core::spec::DatasetSpec;
use ragtrial_fetch::{Benchmark, Remote, Settings, catalogue, is_remote};
use serde_json::{Value, json};

use super::contents::{Contents, aligned};
use super::output;
use crate::Error;

#[derive(Subcommand)]
pub enum Action {
    /// List the public benchmarks that are known by name
    List,
    /// Show a benchmark's licence and credit, and what data at hand holds; downloads nothing
    Inspect {
        /// A name from the list, an hf:// address, a file or a folder
        #[arg(value_name = "NAME|PATH")]
        dataset: PathBuf,
        /// [default: a benchmark's first split]
        #[arg(long)]
        split: Option<String>,
    },
    /// Download a dataset into the cache, so that it works offline
    Pull {
        /// A name from the list, or hf://datasets/OWNER/NAME[@REVISION]/PATH
        name: String,
        /// [default: a benchmark's first split]
        #[arg(long)]
        split: Option<String>,
    },
}

/// Labelled lines for people, and the same facts as JSON.
type Answer = (Vec<Vec<String>>, Value);

pub fn execute(action: Action, as_json: bool) -> Result<(), Error> {
    let (lines, value) = match action {
        Action::List => list(),
        Action::Inspect { dataset, split } => inspect(&dataset, split)?,
        Action::Pull { name, split } => pull(&Remote::new(&name, split.as_deref())?)?,
    };
    match as_json {
        true => output::print(format_args!("{value:#}")),
        false => output::print(aligned(&lines)),
    }
}

fn list() -> Answer {
    let header = ["name", "language", "splits", "licence"]
        .map(String::from)
        .to_vec();
    let rows = catalogue().iter().map(|known| {
        let splits = known.splits().join(", ");
        vec![
            known.name.clone(),
            known.language.clone(),
            splits,
            known.licence.clone(),
        ]
    });
    (
        [header].into_iter().chain(rows).collect(),
        catalogue().iter().map(entry).collect(),
    )
}

fn inspect(dataset: &Path, split: Option<String>) -> Result<Answer, Error> {
    let name = dataset.to_string_lossy();
    let remote =
        (!dataset.exists() && is_remote(dataset)).then(|| Remote::new(&name, split.as_deref()));
    let remote = remote.transpose()?;
    let (mut lines, mut value) = about(&name, remote.as_ref().and_then(|remote| remote.benchmark));
    let path = match &remote {
        Some(remote) => remote
            .cached(&Settings::from_environment())?
            .map(|copy| copy.path),
        None if ragtrial_store::is_address(dataset) => Some(dataset.to_owned()),
        None => Some(std::path::absolute(dataset).map_err(|e| Error::cannot_read(dataset, e))?),
    };
    value["path"] = json!(path.as_deref().map(Path::to_string_lossy));
    value["data"] = Value::Null;
    let Some(path) = path else {
        let flag = split
            .map(|split| format!(" --split {split}"))
            .unwrap_or_default();
        lines.push(line(
            "data",
            format!("not cached; run `ragtrial datasets pull {name}{flag}`"),
        ));
        return Ok((lines, value));
    };
    lines.push(line("path", path.display()));
    let path = if remote.is_some() {
        dataset.to_owned()
    } else {
        path
    };
    let spec = DatasetSpec {
        path,
        split,
        ..DatasetSpec::default()
    };
    let contents = Contents::of(&ragtrial_runner::open_dataset(&spec, 1)?)?;
    lines.extend(contents.lines());
    value["data"] = json!(contents);
    Ok((lines, value))
}

fn pull(remote: &Remote) -> Result<Answer, Error> {
    let fetched = remote.fetch(&Settings::from_environment())?;
    let (mut lines, mut value) = about(&remote.name, remote.benchmark);
    lines.extend(remote.split.iter().map(|split| line("split", split)));
    lines.push(line("path", fetched.path.display()));
    let hashes = fetched
        .downloads
        .iter()
        .map(|(address, hash)| format!("{hash}  {address}"));
    lines.extend(hashes.map(|hash| line("sha256", hash)));
    value["split"] = json!(remote.split);
    value["path"] = json!(fetched.path.to_string_lossy());
    value["downloads"] = json!(fetched.downloads);
    Ok((lines, value))
}

fn about(name: &str, benchmark: Option<&Benchmark>) -> Answer {
    let mut lines = vec![line("name", name)];
    if let Some(known) = benchmark {
        lines.push(line("description", &known.description));
        lines.push(line("licence", &known.licence));
        lines.push(line("credit", &known.credit));
        lines.push(line("language", &known.language));
        let splits = Some(known.splits().join(", ")).filter(|splits| !splits.is_empty());
        lines.extend(splits.map(|splits| line("splits", splits)));
    }
    (
        lines,
        benchmark.map_or_else(|| json!({"name": name}), entry),
    )
}

fn entry(known: &Benchmark) -> Value {
    json!({
        "name": known.name,
        "description": known.description,
        "licence": known.licence,
        "credit": known.credit,
        "language": known.language,
        "format": known.format,
        "splits": known.splits(),
        "addresses": known.addresses(),
    })
}

pub fn line(label: &str, text: impl std::fmt::Display) -> Vec<String> {
    vec![label.to_owned(), text.to_string()]
}
