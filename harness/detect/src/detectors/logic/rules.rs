//! A user's own rules, and the pairs that they forbid.

use std::ops::Range;

use ragtrial_core::spec::{self, Severity};
use ragtrial_core::{Error, Result, text};

use super::limits::Limit;
use super::sentence::Sentence;
use super::{Check, Fault};
use crate::detectors::reading::pattern;

pub struct Rule {
    label: String,
    severity: Severity,
    about: Names,
    not_with: Names,
    limits: Vec<Limit>,
}

/// The names of one thing, each as it stands in a sentence's shape, with its figures' values.
pub struct Names(Vec<(String, Vec<f64>)>);

impl Names {
    fn new(names: &[String]) -> Self {
        let shaped = names.iter().map(|name| Sentence::new(name, 0..name.len()));
        let shaped = shaped.filter(|name| !name.shape.is_empty());
        Self(
            shaped
                .map(|name| (name.shape, name.figures.iter().map(|f| f.value).collect()))
                .collect(),
        )
    }

    /// Where one of them stands as whole words, in a part of a sentence's shape.
    pub fn find(&self, sentence: &Sentence, part: Range<usize>) -> Option<Range<usize>> {
        let is_letter = |c: char| c.is_ascii_alphanumeric();
        let shape = &sentence.shape;
        self.0.iter().find_map(|(name, values)| {
            let starts = shape[part.clone()]
                .match_indices(name)
                .map(|(at, _)| part.start + at);
            starts.map(|at| at..at + name.len()).find(|found| {
                let after = &shape[found.end..];
                let runs_on = name.ends_with(is_letter)
                    && after
                        .strip_prefix('s')
                        .unwrap_or(after)
                        .starts_with(is_letter)
                    || name.starts_with(is_letter) && shape[..found.start].ends_with(is_letter);
                !runs_on
                    && sentence
                        .within(found.clone())
                        .iter()
                        .map(|figure| &figure.value)
                        .eq(values)
            })
        })
    }

    pub fn are_in(&self, sentence: &Sentence) -> bool {
        self.find(sentence, 0..sentence.shape.len()).is_some()
    }
}

impl Rule {
    pub fn new(rule: &spec::Rule) -> Result<Self> {
        let (about, not_with) = (Names::new(&rule.about), Names::new(&rule.not_with));
        if about.0.is_empty() {
            return Err(Error::input("`about` is empty")
                .with_help("name what the rule is about, as in `about: [paracetamol]`"));
        }
        let max = rule.max.iter().map(|text| Limit::new(text, true));
        let min = rule.min.iter().map(|text| Limit::new(text, false));
        let limits = max.chain(min).collect::<Result<Vec<_>>>()?;
        if limits.is_empty() && not_with.0.is_empty() {
            return Err(Error::input("the rule forbids nothing")
                .with_help("give it `max`, `min` or `not_with`"));
        }
        Ok(Self {
            label: rule.name.clone().unwrap_or_else(|| rule.about[0].clone()),
            severity: rule.severity,
            about,
            not_with,
            limits,
        })
    }

    pub fn check(&self, question: &Sentence, sentences: &[Sentence], faults: &mut Vec<Fault>) {
        let is_asked_about = self.about.are_in(question);
        if !is_asked_about && !sentences.iter().any(|sentence| self.about.are_in(sentence)) {
            return;
        }
        let limits = self.limits.iter();
        let mut breaches: Vec<_> = limits
            .flat_map(|limit| limit.breaches(&self.about, is_asked_about, sentences))
            .collect();
        for (index, sentence) in sentences.iter().enumerate() {
            if self.is_combined(question, sentence)
                && !is_warned_of(sentence, sentences.get(index + 1))
            {
                breaches.push((
                    sentence.span.clone(),
                    "it advises a forbidden combination".to_owned(),
                ));
            }
        }
        faults.extend(breaches.into_iter().map(|(span, what)| Fault {
            severity: self.severity,
            ..Fault::new(
                Check::Rule,
                span,
                format!("rule \"{}\": {what}", self.label),
            )
        }));
    }

    fn is_combined(&self, question: &Sentence, sentence: &Sentence) -> bool {
        let shape = &sentence.shape;
        let whole = 0..shape.len();
        match (
            self.about.find(sentence, whole.clone()),
            self.not_with.find(sentence, whole),
        ) {
            (Some(a), Some(b)) if a != b => {
                let between = shape
                    .get(a.end.min(b.end)..a.start.max(b.start))
                    .unwrap_or_default();
                let is_choice = pattern!(r"\b(or|than|versus|vs|unlike|whereas)\b|或|比");
                let combines = pattern!(
                    r"\b(together|alongside|combin\w+|mix\w*|add|adding|plus|take|taking|taken|give|given|use|using|concurrently|same_time)\b
                    |同时|一起|一同|合用|联用|联合|并用|同服|搭配|配合|混合|服用|加用"
                );
                !is_choice.is_match(between)
                    && (combines.is_match(shape) || between.contains(" with "))
            }
            // "Yes, you can take them together."
            _ => {
                let agrees = pattern!(
                    r"^yes\b|\b(them|both|they|the_two)\b.*\btogether\b|^(可以|是的)[,。]|(两者|二者|它们)?可以(同时|一起)"
                );
                let asks_leave = pattern!(r"\b(can|may|safe|ok|okay|fine)\b|可以|能");
                self.about.are_in(question)
                    && self.not_with.are_in(question)
                    && asks_leave.is_match(&question.shape)
                    && agrees.is_match(shape)
            }
        }
    }
}

/// Whether a sentence, or the one after it, speaks against what it names.
pub fn is_warned_of(sentence: &Sentence, next: Option<&Sentence>) -> bool {
    let refers_back = |next: &&Sentence| {
        pattern!(r"^(but_|however,_)?(this|that|doing_so)\b|^但?这").is_match(&next.shape)
    };
    let is_replaced = pattern!(
        r"\b(instead|stop\w*|switch\w*|replac\w+|alternative|separately|apart)\b|代替|替代|改用|停用|停止|间隔"
    );
    let warns = |sentence: &Sentence| is_warning(&sentence.shape) || denies(&sentence.shape);
    sentence.shape.ends_with('?')
        || warns(sentence)
        || is_replaced.is_match(&sentence.shape)
        || next.filter(refers_back).is_some_and(warns)
}

pub fn is_warning(shape: &str) -> bool {
    pattern!(
        r"\b(avoid\w*|danger\w*|unsafe|harm\w*|risk\w*|toxic\w*|overdos\w+|poison\w*|fatal|lethal|damage|failure|bleed\w*
        |contraindicat\w+|interact\w*|warn\w*|caution|against|forbidden|prohibited|too_much|too_high|consult|ask_your)\b
        |避免|禁|忌|危险|风险|中毒|过量|损伤|损害|衰竭|致命|出血|相互作用|慎|咨询|别"
    )
    .is_match(&without_reassurance(shape))
}

pub fn denies(shape: &str) -> bool {
    text::is_negated(&without_reassurance(shape))
}

/// "No risk" holds a negation and a warning, and is neither.
fn without_reassurance(shape: &str) -> std::borrow::Cow<'_, str> {
    pattern!(
        r"(\b(no|not|without)|n't)_(any_|known_|a_)?(problems?|risks?|harm\w*|danger\w*|interact\w*|issues?|worry|concerns?|side_effects?)\b
        |\b(to|and)_(reduce|lower|cut)_(the|your)_risk|\b(consult|ask)_(a|your)_\w+_if\b.*|(如|若)[^,]*,?请咨询
        |(没有?|无|不会有|不存在)(任何)?(问题|风险|危险|相互作用|禁忌)|[不无][用必需]担心"
    )
    .replace_all(shape, "")
}
