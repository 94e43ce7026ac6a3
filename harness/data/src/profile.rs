//! What the selected examples hold, which decides the metrics that they allow.

use ragtrial_core::{Example, text};

/// Counts over the selection.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub examples: u64,
    /// An empty list of contexts counts: it says that nothing was retrieved.
    pub with_contexts: u64,
    /// An empty answer counts: it is a refusal.
    pub with_answer: u64,
    pub with_references: u64,
    /// Examples with at least one relevant id, or with gold evidence.
    pub with_relevance: u64,
    pub with_evidence: u64,
    /// Examples with a context whose date is not clearly one day.
    pub with_unread_date: u64,
    pub answerable: u64,
    pub unanswerable: u64,
    /// Examples that say whether their own answer is hallucinated.
    pub labelled: u64,
    pub max_contexts: usize,
    /// Whether some given answer has a citation mark.
    pub cites: bool,
    /// Examples whose question, answer or contexts need a multilingual model.
    pub multilingual: u64,
    pub with_weight: u64,
    /// Examples whose contexts include a relevant passage.
    pub with_relevant_context: u64,
    /// Given answers that begin with a model's reasoning.
    pub with_reasoning: u64,
    pub with_trace: u64,
    /// Traces that say which step, and which agent, went wrong.
    pub with_wrong_step: u64,
    pub with_wrong_agent: u64,
}

/// One example's part in a profile: a few bytes, kept until the selection is known.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    contexts: Option<u32>,
    answer: bool,
    references: bool,
    relevance: bool,
    evidence: bool,
    unread_date: bool,
    answerable: Option<bool>,
    labelled: bool,
    cites: bool,
    multilingual: bool,
    weight: bool,
    relevant_context: bool,
    reasoning: bool,
    /// For a trace, whether it labels a step and an agent.
    trace: Option<(bool, bool)>,
}

impl Traits {
    pub fn of(example: &Example) -> Self {
        let passages = example.contexts.as_deref().unwrap_or_default();
        let ids: Vec<&str> = passages.iter().map(|passage| passage.id.as_str()).collect();
        let written = example.answer.as_deref().unwrap_or_default();
        let answer = text::after_reasoning(written).unwrap_or_default();
        let texts = passages.iter().map(|passage| passage.text.as_str());
        Self {
            contexts: example
                .contexts
                .as_ref()
                .map(|passages| passages.len() as u32),
            answer: example.answer.is_some(),
            references: !example.references.is_empty(),
            relevance: example
                .relevance
                .as_ref()
                .is_some_and(|gold| gold.relevant_count() > 0),
            evidence: !example.evidence.is_empty(),
            unread_date: crate::passage::unread_dates(passages).next().is_some(),
            weight: example.weight.is_some(),
            relevant_context: example
                .relevance
                .as_ref()
                .is_some_and(|gold| ids.iter().any(|id| gold.grade(id) > 0)),
            reasoning: answer.len() < written.len(),
            trace: (example.trace.as_ref())
                .map(|t| (t.wrong_step.is_some(), t.wrong_agent.is_some())),
            answerable: example.answerable,
            labelled: example.hallucinated.is_some(),
            cites: !text::citation_marks(answer, &ids).is_empty(),
            multilingual: [&example.question, answer]
                .into_iter()
                .chain(texts)
                .any(text::needs_multilingual),
        }
    }
}

impl Profile {
    pub(crate) fn add(&mut self, traits: Traits) {
        self.examples += 1;
        self.with_contexts += u64::from(traits.contexts.is_some());
        self.with_answer += u64::from(traits.answer);
        self.with_references += u64::from(traits.references);
        self.with_relevance += u64::from(traits.relevance || traits.evidence);
        self.with_evidence += u64::from(traits.evidence);
        self.with_unread_date += u64::from(traits.unread_date);
        self.answerable += u64::from(traits.answerable == Some(true));
        self.unanswerable += u64::from(traits.answerable == Some(false));
        self.labelled += u64::from(traits.labelled);
        self.max_contexts = self.max_contexts.max(traits.contexts.unwrap_or(0) as usize);
        self.with_weight += u64::from(traits.weight);
        self.with_relevant_context += u64::from(traits.relevant_context);
        self.with_reasoning += u64::from(traits.reasoning);
        if let Some((step, agent)) = traits.trace {
            self.with_trace += 1;
            self.with_wrong_step += u64::from(step);
            self.with_wrong_agent += u64::from(agent);
        }
        self.cites |= traits.cites;
        self.multilingual += u64::from(traits.multilingual);
    }
}
