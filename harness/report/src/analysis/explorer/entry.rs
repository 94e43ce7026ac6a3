//! One trial as the explorer's script reads it.

use std::sync::Arc;

use ragtrial_core::Status;
use ragtrial_data::folder::{ClaimRow, DetectionRow, RetrievedRow, SpanRow, StepRow};
use serde::Serialize;

use crate::stored::Stored;

/// In code points: answers and passages, then everything else.
pub const LONG: usize = 8000;
pub const SHORT: usize = 1000;
/// Below this rank, only passages that a claim names are kept.
const DEEPEST: u32 = 20;

/// A text, or its beginning and how many code points are left out.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Text {
    Whole(String),
    Shortened(String, usize),
}

impl Text {
    pub fn of(text: String, most: usize) -> Self {
        let end = (text.len() > most).then(|| text.char_indices().nth(most));
        match end.flatten() {
            Some((end, _)) => Self::Shortened(text[..end].into(), text[end..].chars().count()),
            None => Self::Whole(text),
        }
    }

    fn reword(&mut self, reworded: impl Fn(&str) -> String) {
        let (Self::Whole(text) | Self::Shortened(text, _)) = self;
        *text = reworded(text);
    }

    pub fn bytes(&self) -> usize {
        let (Self::Whole(text) | Self::Shortened(text, _)) = self;
        text.len()
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub arm: usize,
    pub run: u32,
    pub id: String,
    pub question: Text,
    pub answer: Option<Text>,
    pub refused: Option<bool>,
    pub failed: bool,
    pub cause: Option<Text>,
    pub references: Vec<Text>,
    pub label: Option<bool>,
    /// The dataset's other columns.
    pub cells: Vec<(String, Text)>,
    /// Its slice in each sliced column.
    pub slices: Vec<u8>,
    /// Parallel to its arm's score keys.
    pub scores: Vec<Score>,
    pub claims: Vec<Claim>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub detections: Vec<Detection>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Flag>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<super::diagnosis::Diagnosis>,
    pub hits: Vec<Hit>,
    /// How many passages are left out.
    pub deeper: usize,
}

impl Entry {
    /// What the built-in judges and detectors say. A model's own words stay as they are.
    pub fn translate(&mut self, stored: &Stored) {
        if let Some(diagnosis) = &mut self.diagnosis {
            diagnosis.translate(stored);
        }
        for found in &mut self.detections {
            if let Some(text) = &mut found.explanation {
                text.reword(|text| stored.translate_sentences("explanation", text));
            }
            if let Some(text) = &mut found.reason {
                text.reword(|text| stored.translate("failure", &stored.translate("reason", text)));
            }
        }
        let verdicts = self.claims.iter_mut().flat_map(|claim| &mut claim.verdicts);
        let reasons = verdicts.filter_map(|verdict| verdict.reason.as_mut());
        for reason in reasons.chain(self.flags.iter_mut().map(|flag| &mut flag.reason)) {
            reason.reword(|text| stored.translate("doubt", text));
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(untagged)]
pub enum Score {
    Value(f64),
    Without(Status),
}

#[derive(Clone, Debug, Serialize)]
pub struct Claim {
    text: Text,
    /// In code points of the answer.
    span: (u32, u32),
    cited: Vec<String>,
    /// Its type and its stance.
    #[serde(skip_serializing_if = "Option::is_none")]
    classes: Option<[String; 2]>,
    verdicts: Vec<Verdict>,
}

#[derive(Clone, Debug, Serialize)]
struct Verdict {
    judge: String,
    verdict: Option<String>,
    support: Option<f64>,
    evidence: Vec<String>,
    reason: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    statement: Option<Text>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Hit {
    rank: u32,
    id: String,
    relevant: Option<bool>,
    /// The page holds each text once, and `passage` is its place there.
    #[serde(skip)]
    pub text: Arc<Text>,
    pub passage: usize,
}

/// What a detector says besides its risk.
#[derive(Clone, Debug, Serialize)]
pub struct Detection {
    name: String,
    explanation: Option<Text>,
    /// Why it gave no risk.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tier: Option<String>,
}

impl From<DetectionRow> for Detection {
    fn from(row: DetectionRow) -> Self {
        Self {
            name: row.detector,
            explanation: row.explanation.map(|text| Text::of(text, SHORT)),
            reason: row.reason.map(|text| Text::of(text, SHORT)),
            level: row.level,
            tier: row.tier,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Flag {
    by: String,
    /// In code points of the answer.
    span: (u32, u32),
    risk: f64,
    reason: Text,
}

impl From<SpanRow> for Flag {
    fn from(row: SpanRow) -> Self {
        Self {
            by: row.judge,
            span: (row.start, row.end),
            risk: rounded(row.risk),
            reason: Text::of(row.reason, SHORT),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Step {
    method: String,
    action: String,
    subject: Option<Text>,
    value: Option<f64>,
}

impl From<StepRow> for Step {
    fn from(row: StepRow) -> Self {
        Self {
            method: row.method,
            action: row.action,
            subject: row.subject.map(|text| Text::of(text, SHORT)),
            value: row.value.map(rounded),
        }
    }
}

/// The three decimals that the page shows, rounded as its tables are.
pub fn rounded(value: f64) -> f64 {
    (value * 1e3).round_ties_even() / 1e3
}

/// Judges that split the answer alike share a claim.
pub fn claims(rows: Vec<ClaimRow>) -> Vec<Claim> {
    let mut claims: Vec<Claim> = Vec::new();
    for row in rows {
        let (text, span) = (Text::of(row.claim, SHORT), (row.start, row.end));
        let verdict = Verdict {
            judge: row.judge,
            verdict: row.verdict,
            support: row.support.map(rounded),
            evidence: row.evidence_ids,
            reason: row.reason.map(|reason| Text::of(reason, SHORT)),
            statement: row.statement.map(|statement| Text::of(statement, SHORT)),
        };
        let same = |claim: &&mut Claim| claim.span == span && claim.text == text;
        match claims.iter_mut().find(same) {
            Some(claim) => claim.verdicts.push(verdict),
            None => claims.push(Claim {
                text,
                span,
                cited: row.cited_ids,
                classes: (!row.claim_type.is_empty()).then_some([row.claim_type, row.stance]),
                verdicts: vec![verdict],
            }),
        }
    }
    claims.sort_by_key(|claim| claim.span);
    claims
}

pub fn hits(rows: Vec<RetrievedRow>, claims: &[Claim]) -> Vec<Hit> {
    let is_named = |id: &String| {
        (claims.iter()).any(|claim| {
            claim.cited.contains(id) || claim.verdicts.iter().any(|v| v.evidence.contains(id))
        })
    };
    let kept = (rows.into_iter()).filter(|row| row.rank <= DEEPEST || is_named(&row.passage_id));
    let hits = kept.map(|row| Hit {
        rank: row.rank,
        id: row.passage_id,
        relevant: row.relevant,
        text: Arc::new(Text::of(row.text, LONG)),
        passage: 0,
    });
    hits.collect()
}
