//! What a run would call, and what that would cost.

use std::fmt;

use ragtrial_core::spec::BudgetSpec;
use ragtrial_core::{Dollars, Stage};
use ragtrial_models::{ASSUMED_ANSWER, Forecast};
use ragtrial_runner::Prospect;
use serde::Serialize;

/// The result of [`Run::dry_run`](crate::Run::dry_run). It displays as the command's table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DryRun {
    pub trials: u64,
    /// The calls that would be made, and those that a call log already answers.
    pub calls: u64,
    pub calls_answered: u64,
    /// `None` when any stage's cost is unknown.
    pub cost_usd: Option<f64>,
    pub stages: Vec<PlannedCalls>,
    /// What the figures assume, in plain sentences.
    pub notes: Vec<String>,
}

/// The calls of one stage, judge and model, over all arms. Tokens and costs are estimates, and are
/// `None` where unknown.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlannedCalls {
    pub stage: String,
    pub judge: Option<String>,
    pub model: String,
    pub calls: u64,
    /// False when some of the calls depend on replies that do not exist yet.
    pub exact: bool,
    /// Already in a call log, and in no other figure.
    pub calls_answered: u64,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub cost_usd: Option<f64>,
    /// If every reply ran to its token limit.
    pub cost_usd_at_limit: Option<f64>,
}

impl DryRun {
    pub(crate) fn of(prospect: Prospect) -> Self {
        let all = &prospect.forecasts;
        let cost_usd = all.iter().try_fold(0.0, |sum, f| Some(sum + f.cost_usd?));
        let failed = prospect.failures.map(|(n, cause)| {
            format!("{n} of the trials failed, so their later calls are left out. The first cause: {cause}")
        });
        let longest = prospect.mitigates.then(|| {
            "A mitigation is counted as if it used every round; the run may call less.".to_owned()
        });
        Self {
            trials: prospect.trials,
            calls: all.iter().map(|forecast| forecast.calls).sum(),
            calls_answered: all.iter().map(|forecast| forecast.answered).sum(),
            cost_usd,
            notes: notes(all, prospect.budget)
                .into_iter()
                .chain(longest)
                .chain(failed)
                .collect(),
            stages: prospect
                .forecasts
                .into_iter()
                .map(PlannedCalls::of)
                .collect(),
        }
    }
}

impl PlannedCalls {
    fn of(forecast: Forecast) -> Self {
        Self {
            stage: forecast.stage.as_str().to_owned(),
            judge: forecast.judge,
            model: forecast.model,
            calls: forecast.calls,
            exact: forecast.estimated == 0,
            calls_answered: forecast.answered,
            input_tokens: forecast.input_tokens,
            output_tokens: forecast.output_tokens,
            cost_usd: forecast.cost_usd,
            cost_usd_at_limit: forecast.cost_usd_at_limit,
        }
    }

    fn cells(&self) -> Vec<String> {
        let known = |value: Option<String>| value.unwrap_or_else(|| "unknown".to_owned());
        let judge = self.judge.as_ref().filter(|judge| **judge != self.model);
        let judge = judge.map(|judge| format!(" {judge}")).unwrap_or_default();
        vec![
            format!("{}{judge}: {}", self.stage, self.model),
            format!("{}{}", if self.exact { "" } else { "~" }, self.calls),
            self.calls_answered.to_string(),
            known(self.input_tokens.map(|n| n.to_string())),
            known(self.output_tokens.map(|n| n.to_string())),
            known(self.cost_usd.map(|usd| Dollars(usd).to_string())),
            known(self.cost_usd_at_limit.map(|usd| Dollars(usd).to_string())),
        ]
    }
}

fn notes(all: &[Forecast], budget: Option<BudgetSpec>) -> Vec<String> {
    let to_make = || all.iter().filter(|forecast| forecast.calls > 0);
    let is_system = |forecast: &&Forecast| forecast.model == "system";
    let mut notes = Vec::new();
    if to_make().any(|forecast| !is_system(&forecast)) {
        notes.push(
            "Tokens are estimated from the prompts, without the model's tokenizer. Retries and \
             hidden reasoning are left out; \"at limit\" is the cost if every reply ran to its \
             token limit."
                .to_owned(),
        );
    }
    if to_make().any(|forecast| forecast.estimated > 0) {
        notes.push(
            "~ marks an estimate: those calls depend on replies that do not exist yet, or on an \
             in-process model's tokenizer. Every claim is assumed to be supported."
                .to_owned(),
        );
    }
    let is_tier = |forecast: &Forecast| forecast.judge.as_ref().is_some_and(|j| j.contains(": "));
    if to_make().any(|forecast| is_tier(forecast) && forecast.estimated > 0) {
        notes.push(
            "A cascade's tier is counted for every answer that is not settled yet; the run may \
             call it less."
                .to_owned(),
        );
    }
    if to_make().any(|forecast| forecast.stage == Stage::Generate) {
        notes.push(format!("An answer is assumed to make {ASSUMED_ANSWER}."));
    }
    if to_make().any(|forecast| forecast.stage == Stage::Diagnose) {
        notes.push(
            "The diagnosis is counted as if each answer that does not exist yet missed its gold \
             answer."
                .to_owned(),
        );
    }
    if to_make().any(|forecast| forecast.stage == Stage::Extract) {
        notes.push("A sentence is assumed to make one atomic claim; most make more.".to_owned());
    }
    if to_make().any(|forecast| is_system(&forecast)) {
        notes.push(
            "Your system's cost is unknown. Where it retrieves, it is assumed to find 5 passages \
             of about 200 tokens."
                .to_owned(),
        );
    }
    for forecast in to_make().filter(|f| f.cost_usd.is_none() && !is_system(f)) {
        let model = &forecast.model;
        let note = format!("The price of {model} is unknown: give it a `price` under `models`.");
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    let cost: f64 = to_make().filter_map(|forecast| forecast.cost_usd).sum();
    if let Some(most) = budget
        .and_then(|budget| budget.usd)
        .filter(|&most| cost > most)
    {
        notes.push(format!(
            "The budget of {} is likely to stop this run.",
            Dollars(most)
        ));
    }
    notes
}

impl fmt::Display for DryRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "dry run of {} trials: nothing was called\n", self.trials)?;
        if self.stages.is_empty() {
            return write!(f, "this run needs no model call, and costs nothing");
        }
        let header = [
            "stage: model",
            "calls",
            "answered",
            "tokens in",
            "out",
            "cost",
            "at limit",
        ];
        let mut rows = vec![header.map(str::to_owned).to_vec()];
        rows.extend(self.stages.iter().map(PlannedCalls::cells));
        writeln!(f, "{}", ragtrial_report::columns(&rows))?;
        let priced = || self.stages.iter().filter_map(|stage| stage.cost_usd);
        let cost = match (self.cost_usd, priced().sum::<f64>()) {
            (Some(usd), _) => format!("about {}", Dollars(usd)),
            (None, usd) if usd > 0.0 => format!("about {} and an unknown amount", Dollars(usd)),
            (None, _) => "at an unknown cost".to_owned(),
        };
        let about = if self.stages.iter().all(|stage| stage.exact) {
            ""
        } else {
            "~"
        };
        let (calls, answered) = (self.calls, self.calls_answered);
        write!(
            f,
            "total: {about}{calls} calls to make, {cost}; {answered} already answered"
        )?;
        for note in &self.notes {
            let note = ragtrial_report::paragraph(&format!("note: {note}"));
            write!(f, "\n{}", note.trim_end())?;
        }
        Ok(())
    }
}
