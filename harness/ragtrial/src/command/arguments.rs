//! The command line.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use clap_complete::Shell;
use serde_json::json;

use crate::{Language, Run, Shard};

/// Evaluates RAG systems, with error bars, failure counts and a record that replays.
#[derive(Parser)]
#[command(name = "ragtrial", version)]
#[command(
    after_help = "Exit status: 0 done, 1 a gate failed, 2 bad input or usage, 3 the run could not finish."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// The language of reports and summaries [default: the run's own, or en]
    #[arg(long, global = true, value_parser = language())]
    pub lang: Option<Language>,
}

fn language() -> impl TypedValueParser<Value = Language> {
    let codes = PossibleValuesParser::new(Language::ALL.map(Language::code));
    codes.try_map(|code| Language::of_code(&code).ok_or("unknown language"))
}

/// For a single file that is written.
pub fn local_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match ragtrial_store::is_address(&path) {
        true => Err("only datasets and run folders can be on S3"),
        false => Ok(path),
    })
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the experiment that a YAML spec describes
    Run {
        spec: PathBuf,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Score a file of questions, contexts and answers, with no spec
    Score {
        /// JSONL, JSON, CSV, TSV, Parquet or XLSX, gzipped or not; - is standard input. Or a name
        /// from `ragtrial datasets list`, or an hf:// or s3:// address
        file: PathBuf,
        #[command(flatten)]
        scorers: ScorerFlags,
        #[command(flatten)]
        data: DataFlags,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Join the shards of an experiment into one run folder
    Merge(super::merge::Flags),
    /// Write a run folder's summary and report again from its tables
    Report {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        gates: super::gates::GateFlags,
    },
    /// Say whether NEW is better or worse than BASE, question by question
    Compare(super::compare::CompareFlags),
    /// Show each metric over many run folders
    Trend(super::trend::Flags),
    /// Run SQL over a run folder's tables
    Query(super::query::Flags),
    /// Have people label a sample of answers, to check the judges and correct their rates
    #[command(subcommand)]
    Labels(super::labels::Action),
    /// Fit a fusion's weights and thresholds, and a cascade's bands, on labelled answers
    Calibrate(super::calibrate::Flags),
    /// Check live answers over HTTP with a judge or detector, and collect labels for them
    Serve(super::serve::Flags),
    /// Have a model draft a test set from a corpus, and check each item against its source
    Synth(super::synth::Flags),
    /// Measure your system's throughput and latency at several concurrencies
    Load(super::load::Flags),
    /// Write the sample data and the starter configs, or a commented spec for a data file
    Init(super::init::Flags),
    /// List, inspect and download datasets
    #[command(subcommand)]
    Datasets(super::datasets::Action),
    /// List the built-in prompts, or print one to edit and name under `prompts` in a spec
    Prompts { name: Option<String> },
    /// Print the JSON Schema of a spec, for editors
    Schema,
    /// Print completions for a shell
    Completions { shell: Shell },
}

#[derive(Args)]
pub struct RunFlags {
    /// The run folder, or an s3:// address; running into it again repeats no answered call
    /// [default: reports/NAME]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Try only part I of N of the examples, counted from 1, for `ragtrial merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Print the calls, tokens and cost of the run, and call nothing
    #[arg(long, conflicts_with = "replay")]
    pub dry_run: bool,
    /// Share answered model calls with other runs through this folder
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Take every reply from this run folder's call log, and call nothing
    #[arg(long, value_name = "DIR", conflicts_with = "cache")]
    replay: Option<PathBuf>,
    /// Set a key of the spec, such as retriever.top_k=3
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Count and list the rows that cannot be read, instead of stopping
    #[arg(long)]
    skip_bad_rows: bool,
    /// Also print the CPU time and memory that the run took, and the time of a search
    #[arg(long, conflicts_with = "dry_run")]
    resources: bool,
    #[command(flatten)]
    pub gates: super::gates::GateFlags,
}

impl RunFlags {
    pub fn apply(self, run: Run) -> Run {
        let skip = self
            .skip_bad_rows
            .then(|| "dataset.skip_bad_rows=true".to_owned());
        let run = self.set.into_iter().chain(skip).fold(run, Run::set);
        let run = run.gates(self.gates.gates()).resources(self.resources);
        let run = self.cache.into_iter().fold(run, Run::cache);
        let run = self.replay.into_iter().fold(run, Run::replay);
        let run = self.shard.into_iter().fold(run, Run::shard);
        self.out.into_iter().fold(run, Run::out)
    }
}

#[derive(Args)]
pub struct ScorerFlags {
    /// verifier, lexical, nli or any model, such as openai/gpt-4o-mini; repeat it for several.
    /// `none` leaves only the detectors [default: verifier]
    #[arg(long)]
    judge: Vec<String>,
    /// A detector to rank beside the judges, by name or as a YAML map such as
    /// '{kind: column, column: my_score}'; repeat it for several
    #[arg(long, value_name = "NAME")]
    detector: Vec<String>,
}

impl ScorerFlags {
    pub fn names(self) -> Vec<String> {
        let judges = self.judge.into_iter().filter(|judge| judge != "none");
        judges.chain(self.detector).collect()
    }

    pub fn apply(self, run: Run) -> Run {
        let entry = |written: &String| match written.trim_start().starts_with('{') {
            true => written.clone(),
            false => json!(written).to_string(),
        };
        let detectors: Vec<_> = self.detector.iter().map(entry).collect();
        let judges = match &self.judge[..] {
            [] => None,
            [only] if only == "none" => Some("judges=[]".to_owned()),
            judges => Some(format!("judges={}", json!(judges))),
        };
        let detectors =
            (!detectors.is_empty()).then(|| format!("detectors=[{}]", detectors.join(", ")));
        judges.into_iter().chain(detectors).fold(run, Run::set)
    }
}

#[derive(Args)]
pub struct DataFlags {
    /// Say which column has a role, such as answer=model_output
    #[arg(long, value_name = "ROLE=NAME", value_parser = role_and_column)]
    column: Vec<(String, String)>,
    /// A second file with the answers, joined by id
    #[arg(long, value_name = "FILE")]
    answers: Option<String>,
    /// The relevance judgements, when FILE is a TREC run
    #[arg(long, value_name = "FILE")]
    qrels: Option<String>,
}

impl DataFlags {
    pub fn is_empty(&self) -> bool {
        self.column.is_empty() && self.answers.is_none() && self.qrels.is_none()
    }

    pub fn apply(self, run: Run) -> Run {
        let columns = self
            .column
            .into_iter()
            .map(|(role, name)| (format!("columns.{role}"), name));
        let files = [("answers", self.answers), ("qrels", self.qrels)].into_iter();
        let files = files.filter_map(|(key, path)| Some((key.to_owned(), path?)));
        // JSON quotes keep a name such as `a: b` or `007` the text that it is.
        let setting = |(key, text): (String, String)| format!("dataset.{key}={}", json!(text));
        columns.chain(files).map(setting).fold(run, Run::set)
    }
}

fn role_and_column(written: &str) -> Result<(String, String), &'static str> {
    let (role, name) = written
        .split_once('=')
        .ok_or("write ROLE=NAME, such as answer=reply")?;
    Ok((role.trim().to_owned(), name.to_owned()))
}
