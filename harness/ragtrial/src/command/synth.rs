//! `ragtrial synth`.

use std::io::{Write, stderr};
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ragtrial_core::hash::sha256;
use ragtrial_models::{DoorOptions, Environment};
use ragtrial_report::{Messages, columns, paragraph};
use ragtrial_runner::{Experiment, Options, QuestionKind, Synthesis};
use serde_json::{Value, json};

use super::arguments::local_path;
use super::gates::write;
use super::{output, signals};
use crate::{Error, Language};

const RECORD: &str = "synth.json";
/// The keys of a spec that bear on drafting.
const KEYS: [&str; 8] = [
    "budget",
    "seed",
    "concurrency",
    "models",
    "retriever",
    "generator",
    "prompts",
    "language",
];

#[derive(Args)]
pub struct Flags {
    /// A table of passages, a document, or a folder of documents
    corpus: String,
    /// The language model that writes, such as openai/gpt-4o-mini
    #[arg(long)]
    model: String,
    /// What checks each answer against its quotes: verifier, nli, lexical, self or any model
    #[arg(long, default_value = "verifier")]
    judge: String,
    /// How many questions of each kind to draft; those that fail a check are not replaced
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The kinds to draft [default: all]
    #[arg(long, value_delimiter = ',', value_parser = kind())]
    kind: Vec<QuestionKind>,
    /// The dataset to write. Its call log is in FILE.log, so running again repeats no call
    #[arg(long, value_name = "FILE", default_value = "questions.jsonl", value_parser = local_path())]
    out: PathBuf,
    /// Set a key as in a spec, such as budget=2 or retriever.chunker=heading
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

fn kind() -> impl TypedValueParser<Value = QuestionKind> {
    let named = |name: String| QuestionKind::ALL.into_iter().find(|k| k.name() == name);
    PossibleValuesParser::new(QuestionKind::ALL.map(QuestionKind::name))
        .try_map(move |name| named(name).ok_or("unknown kind"))
}

pub fn execute(flags: Flags, as_json: bool, language: Option<Language>) -> Result<(), Error> {
    let (out, log) = (&flags.out, flags.out.with_added_extension("log"));
    check_replaceable(out, &log)?;
    for setting in &flags.set {
        let key = setting.split(['.', '=']).next().unwrap_or_default().trim();
        if !KEYS.contains(&key) {
            let error = Error::input(format!("`synth` has no use for the key `{key}`"));
            return Err(error.with_help(format!("--set takes {}", KEYS.join(", "))));
        }
    }
    let document = json!({
        "dataset": {"path": flags.corpus},
        "retriever": {"corpus": flags.corpus},
        "generator": {"model": flags.model},
        "judges": [flags.judge],
    });
    let experiment = Experiment::from_flags("synth", document, &flags.set)?;
    let mut kinds = QuestionKind::ALL.to_vec();
    kinds.retain(|kind| flags.kind.is_empty() || flags.kind.contains(kind));
    let options = Options {
        out: log.clone(),
        door: DoorOptions {
            local: crate::local::models(),
            environment: Environment::with_files([PathBuf::new()]),
            halt: signals::watch()?.into_halt(),
            ..DoorOptions::default()
        },
        resources: false,
    };
    let made = ragtrial_runner::synth(&experiment, &kinds, flags.count as usize, options)?;

    let rows = made.items.iter().map(|item| format!("{}\n", json!(item)));
    let rows: String = rows.collect();
    if !rows.is_empty() {
        write(out, &rows)?;
    }
    let mut record = json!(made);
    record["out"] = json!(out.to_string_lossy());
    record["out_sha256"] = json!(std::fs::read(out).ok().map(sha256));
    write(&log.join(RECORD), &format!("{record:#}\n"))?;
    let language = language.or(experiment.arms[0].spec.language);
    let words = Messages::of(language.unwrap_or_default());
    let summary = summary(&made, &flags, &log, &words);
    if as_json {
        let _ = writeln!(stderr(), "{summary}");
        output::print(format_args!("{record:#}"))?;
    } else {
        output::print(summary)?;
    }
    let nothing = || {
        Error::unfinished(format!(
            "no draft was kept, so {} was not written",
            out.display()
        ))
        .with_help(format!(
            "{} lists each with its cause",
            log.join(RECORD).display()
        ))
    };
    (made.stop.or_else(|| rows.is_empty().then(nothing))).map_or(Ok(()), Err)
}

/// People correct drafts by hand, and that work must not be lost.
fn check_replaceable(out: &Path, log: &Path) -> Result<(), Error> {
    if out.extension().is_none_or(|kind| kind != "jsonl") {
        let error = Error::input(format!("{} must end in .jsonl", out.display()));
        return Err(error.with_help("choose another name with --out"));
    }
    let is_ours = || {
        let record: Value = serde_json::from_slice(&std::fs::read(log.join(RECORD)).ok()?).ok()?;
        Some(record["out_sha256"] == sha256(std::fs::read(out).ok()?))
    };
    if !out.exists() || is_ours() == Some(true) {
        return Ok(());
    }
    let cause = format!("{} exists, and is not as `synth` left it", out.display());
    Err(Error::input(cause).with_help("move it, or choose another file with --out"))
}

fn summary(made: &Synthesis, flags: &Flags, log: &Path, words: &Messages) -> String {
    let head = ["kind", "tried", "kept"].map(|head| words.get(&format!("synth.head.{head}")));
    let (mut rows, mut lines) = (vec![head.to_vec()], Vec::new());
    for count in &made.kinds {
        let kind = words.get(&format!("synth.kind.{}", count.kind.name()));
        for (reason, n) in &count.dropped {
            let why = words.get(&format!("synth.reason.{reason}"));
            lines.push(words.fill("synth.dropped", &[("kind", &kind), ("n", n), ("why", &why)]));
        }
        rows.push(vec![kind, count.tried.to_string(), count.kept.to_string()]);
    }
    if let Some(failed) = made.dropped.iter().find(|draft| draft.reason == "failed") {
        let cause = ragtrial_core::text::printable(&failed.detail);
        lines.push(words.fill("load.first_failure", &[("cause", &cause)]));
    }
    if made.sources < flags.count as usize {
        lines.push(words.fill("synth.few", &[("n", &made.sources)]));
    }
    let note = |note: &String| words.fill("terminal.note", &[("text", &words.note(note))]);
    lines.extend(made.notes.iter().map(note));
    let (calls, reused) = (made.calls.made, made.calls.reused);
    lines.push(words.fill("terminal.calls", &[("made", &calls), ("reused", &reused)]));
    if made.newly_spent.calls > 0 {
        lines.push(words.fill("terminal.spent", &[("amount", &made.newly_spent)]));
    }
    lines.push(words.fill("synth.record", &[("path", &log.join(RECORD).display())]));
    if !made.items.is_empty() {
        let (n, path) = (made.items.len(), flags.out.display());
        lines.push(words.fill("synth.saved", &[("n", &n), ("path", &path)]));
    }
    let lines: String = lines.iter().map(|line| paragraph(line)).collect();
    format!("{}\n{}", columns(&rows), lines.trim_end())
}
