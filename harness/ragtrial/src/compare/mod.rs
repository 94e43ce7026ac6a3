//! Compares two run folders.

mod advice;
mod destination;
mod rejudge;

use std::fmt;
use std::path::{Path, PathBuf};

use ragtrial_data::folder::RunFolder;
use ragtrial_report::compare::{self as report, Examples, MaxDrop};
use ragtrial_report::gates::{self, GateResult};
use ragtrial_store::Folder;
use serde::{Serialize, Serializer};

use crate::report::open_to_read;
use crate::{Error, Interrupt, Language};

/// The version of `compare.json`.
const FORMAT_VERSION: u32 = 1;

/// NEW minus BASE, paired by question: `ragtrial compare`.
#[derive(Clone, Debug)]
#[must_use]
pub struct Compare {
    folders: [PathBuf; 2],
    out: Option<PathBuf>,
    shared: bool,
    judges: Vec<String>,
    gate: bool,
    max_drops: Vec<String>,
    language: Option<Language>,
    interrupt: Interrupt,
}

impl Compare {
    pub fn new(base: impl Into<PathBuf>, new: impl Into<PathBuf>) -> Self {
        Self {
            folders: [base.into(), new.into()],
            out: None,
            shared: false,
            judges: Vec::new(),
            gate: false,
            max_drops: Vec::new(),
            language: None,
            interrupt: Interrupt::default(),
        }
    }

    /// Where the pages go, `reports/NEW-vs-BASE` by default. It may lie in neither run folder.
    pub fn out(mut self, folder: impl Into<PathBuf>) -> Self {
        self.out = Some(folder.into());
        self
    }

    /// Compares the examples that both hold, instead of refusing different data.
    pub fn shared(mut self, shared: bool) -> Self {
        self.shared = shared;
        self
    }

    /// Judges both sides' stored answers again with this judge, in place of their own.
    pub fn judge(mut self, judge: impl Into<String>) -> Self {
        self.judges.push(judge.into());
        self
    }

    /// Adds a gate that fails when any quality metric is worse after Holm's correction.
    pub fn gate(mut self, gate: bool) -> Self {
        self.gate = gate;
        self
    }

    /// Adds a gate on the difference itself: `METRIC=X` or `METRIC(JUDGE)=X`.
    pub fn max_drop(mut self, rule: impl Into<String>) -> Self {
        self.max_drops.push(rule.into());
        self
    }

    /// The language of the pages, NEW's by default.
    pub fn language(mut self, language: Language) -> Self {
        self.language = Some(language);
        self
    }

    /// Lets another thread stop the judging.
    pub fn interrupt(mut self, interrupt: Interrupt) -> Self {
        self.interrupt = interrupt;
        self
    }

    /// Writes the pages and changes neither folder. A refused metric is no error here: see
    /// [`Comparison::refusal`].
    pub fn execute(self) -> Result<Comparison, Error> {
        let rules = self.max_drops.iter().map(|rule| rule.parse());
        let rules: Vec<MaxDrop> = rules.collect::<Result<_, _>>()?;
        let (base, new) = (
            open_to_read(&self.folders[0])?,
            open_to_read(&self.folders[1])?,
        );
        let out = destination::choose(self.out.as_deref(), &self.folders)?;
        let folder = Folder::write(&out)?;
        destination::check_free(&out, folder.path())?;
        folder.publish(self.write(&rules, [&base, &new], out, folder.path()))
    }

    /// `local` is `out`, or its copy.
    fn write(
        &self,
        rules: &[MaxDrop],
        [base, new]: [&RunFolder; 2],
        out: PathBuf,
        local: &Path,
    ) -> Result<Comparison, Error> {
        let language = self.language.unwrap_or(new.manifest()?.language);
        let examples = if self.shared {
            Examples::Shared
        } else {
            Examples::Same
        };

        let mut found = report::folders(base, new, examples)?;
        // A judge costs money, which is wasted where the data would be refused anyway.
        if !self.judges.is_empty() && !found.refusals().into_iter().any(advice::is_about_data) {
            if ragtrial_store::is_address(&out) {
                let error =
                    Error::input("judging again keeps its work in a folder on this machine");
                return Err(error.with_help("choose one with --out"));
            }
            let [base, new] = rejudge::both([base, new], self, local)?;
            found = report::folders(&base, &new, examples)?;
        }
        let mut gates = if self.gate {
            found.no_worse(language)
        } else {
            Vec::new()
        };
        gates.extend(rules.iter().flat_map(|rule| found.max_drop(rule, language)));

        let names = self
            .folders
            .each_ref()
            .map(|path| path.display().to_string());
        let shown = names.each_ref().map(String::as_str);
        std::fs::create_dir_all(local).map_err(|cause| Error::cannot_write(&out, cause))?;
        let comparison = Comparison {
            refusal: advice::refusal(self, &found, [base, new])?,
            table: found.write(local, shown, language)?,
            names,
            out,
            found,
            gates,
            language,
        };
        let path = local.join("compare.json");
        let json = format!("{:#}\n", serde_json::json!(comparison));
        std::fs::write(&path, json).map_err(|cause| Error::cannot_write(&path, cause))?;
        Ok(comparison)
    }
}

/// What a comparison found. It displays as the command's table, and serialises as `compare.json`.
#[derive(Clone, Debug)]
pub struct Comparison {
    names: [String; 2],
    out: PathBuf,
    pub(crate) found: report::Comparison,
    gates: Vec<GateResult>,
    refusal: Option<Error>,
    table: String,
    language: Language,
}

impl Comparison {
    /// The folder that holds `compare.html`.
    pub fn out(&self) -> &Path {
        &self.out
    }

    /// Why some or all metrics were not compared, with the command that would compare them.
    pub fn refusal(&self) -> Option<&Error> {
        self.refusal.as_ref()
    }

    /// Whether nothing was refused and every gate passed.
    pub fn passed(&self) -> bool {
        self.refusal.is_none() && self.gates.iter().all(|gate| gate.passed)
    }

    /// One result for each rule, arm and judge.
    pub fn gates(&self) -> &[GateResult] {
        &self.gates
    }

    pub(crate) fn language(&self) -> Language {
        self.language
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.table)?;
        if !self.gates.is_empty() {
            writeln!(f, "{}", gates::terminal(&self.gates, self.language))?;
        }
        write!(f, "{}", self.out.join("compare.html").display())
    }
}

impl Serialize for Comparison {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Stored<'a> {
            format_version: u32,
            base: &'a str,
            new: &'a str,
            out: &'a str,
            passed: bool,
            gates: &'a [GateResult],
            #[serde(flatten)]
            found: &'a report::Comparison,
        }
        let stored = Stored {
            format_version: FORMAT_VERSION,
            base: &self.names[0],
            new: &self.names[1],
            out: &self.out.to_string_lossy(),
            passed: self.passed(),
            gates: &self.gates,
            found: &self.found,
        };
        stored.serialize(serializer)
    }
}
