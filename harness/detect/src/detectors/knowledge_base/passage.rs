//! A claim, read for its clauses and for whom each one is about.

use std::ops::Range;

use ragtrial_core::text;

use super::base::Base;
use super::words::{Term, Word, key, terms, words};
use crate::detectors::reading::{Figure, figures};

/// Ranges count words.
pub struct Passage<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
    pub terms: Vec<Term>,
    pub mentions: Vec<Mention>,
    pub figures: Vec<(Range<usize>, Figure)>,
}

#[derive(Clone)]
pub struct Mention {
    pub at: Range<usize>,
    pub entity: usize,
}

pub struct Clause {
    pub at: Range<usize>,
    /// The entity that it opens with, or that a pronoun or a left-out subject stands for.
    pub subject: Option<Mention>,
}

const PRONOUNS: &str = "he she it his her its they their 他 她 它 其";

impl<'a> Passage<'a> {
    pub fn new(text: &'a str, base: &Base) -> Self {
        let words = words(text);
        let mut passage = Self {
            text,
            terms: terms(&words),
            words,
            mentions: Vec::new(),
            figures: Vec::new(),
        };
        let mut at = 0;
        while at < passage.words.len() {
            let mention = passage.mention(at, base);
            at = mention.as_ref().map_or(at + 1, |mention| mention.at.end);
            passage.mentions.extend(mention);
        }
        for figure in figures(text) {
            let start = passage
                .words
                .partition_point(|word| word.span.end <= figure.span.start);
            let end = passage
                .words
                .partition_point(|word| word.span.start < figure.span.end);
            if start < end && passage.mention_at(start).is_none() {
                passage.figures.push((start..end, figure));
            }
        }
        passage
    }

    fn mention(&self, start: usize, base: &Base) -> Option<Mention> {
        let words = &self.words;
        if words[start].is("the") {
            return None;
        }
        let mut ends = (start + 1..=words.len().min(start + base.longest_name)).rev();
        let named = ends.find_map(|end| Some((end, (*base.names.get(&key(&words[start..end]))?)?)));
        let surname = || {
            base.surnames
                .get(&words[start].folded)
                .filter(|_| words[start].is_capital && !self.runs_on(start))
        };
        let (end, entity) = named.or_else(|| Some((start + 1, (*surname()?)?)))?;
        // "US" is a name where "us" is not, and the Einstein Tower is not Einstein.
        let is_word = end == start + 1
            && !words[start].is_han()
            && !words[start].is_capital
            && (words[start].is_function() || words[start].is("us"));
        let is_longer = self.runs_on(end)
            && matches!(self.terms[end], Term::Stem(_))
            && !words[end].is("inc ltd corp corporation company co group");
        (!is_word && !is_longer).then_some(Mention {
            at: start..end,
            entity,
        })
    }

    /// Whether a word goes on with a capitalised name.
    pub fn runs_on(&self, at: usize) -> bool {
        let (Some(before), Some(word)) = (self.words.get(at.wrapping_sub(1)), self.words.get(at))
        else {
            return false;
        };
        before.is_capital
            && word.is_capital
            && !before.is_function()
            && matches!(&self.text[before.span.end..word.span.start], " " | "-")
    }

    pub fn mention_at(&self, at: usize) -> Option<&Mention> {
        let next = self
            .mentions
            .partition_point(|mention| mention.at.end <= at);
        self.mentions
            .get(next)
            .filter(|mention| mention.at.contains(&at))
    }

    pub fn is_figure(&self, at: usize) -> bool {
        let next = self.figures.partition_point(|(words, _)| words.end <= at);
        self.figures
            .get(next)
            .is_some_and(|(words, _)| words.contains(&at))
    }

    /// A function word or a figure.
    pub fn is_filler(&self, at: usize) -> bool {
        self.words[at].is_function() || self.is_figure(at)
    }

    pub fn is_name(&self, at: usize) -> bool {
        self.mention_at(at).is_some() || self.words[at].is_capital && !self.is_filler(at)
    }

    pub fn bytes(&self, at: &Range<usize>) -> Range<usize> {
        self.words[at.start].span.start..self.words[at.end - 1].span.end
    }

    pub fn is_negated(&self, at: Range<usize>) -> bool {
        !at.is_empty() && text::is_negated(&self.text[self.bytes(&at)])
    }

    /// Whether it holds no word but those of `question`, names and figures.
    pub fn only_answers(&self, question: &Self) -> bool {
        (0..self.words.len()).all(|at| {
            self.is_filler(at)
                || question.terms.contains(&self.terms[at])
                || at > 0 && self.is_name(at)
        })
    }

    /// `topic` is what a pronoun stands for, and is left as it is for the next claim.
    pub fn clauses(&self, base: &Base, topic: &mut Option<usize>) -> Vec<Clause> {
        let mut clauses: Vec<Clause> = Vec::new();
        for at in self.stretches() {
            let subject = self.subject(&at, base, *topic, !clauses.is_empty());
            *topic = subject.as_ref().map(|subject| subject.entity);
            clauses.push(Clause { at, subject });
        }
        // "Born in 1879, Einstein ..." names its subject late.
        if let [first, second, ..] = &mut clauses[..]
            && first.subject.is_none()
            && (self.terms[first.at.start].is("event")
                || self.words[first.at.start].is("with standing measuring weighing employing"))
        {
            let at = first.at.start..first.at.start;
            first.subject = second.subject.as_ref().map(|subject| Mention {
                at,
                entity: subject.entity,
            });
        }
        // After "She married Pierre", "he" is someone else.
        let is_another = |at: usize| {
            self.is_name(at)
                && self
                    .mention_at(at)
                    .is_none_or(|mention| Some(mention.entity) != *topic && mention.at.start == at)
                && !self.runs_on(at)
                && at > 0
                && !self.words[at - 1].is("in at the from of , 于 在")
        };
        if (0..self.words.len()).any(is_another) {
            *topic = None;
        }
        clauses
    }

    /// The stretches between commas and conjunctions. A lone date or place joins its neighbour.
    fn stretches(&self) -> Vec<Range<usize>> {
        let is_joint = |at: &usize| {
            self.words[*at].is(", ; and but while whereas 并 但")
                && !self.is_figure(*at)
                && self.mention_at(*at).is_none()
        };
        let (mut stretches, mut start, mut from) = (Vec::<Range<usize>>::new(), 0, 0);
        for end in (0..self.words.len())
            .filter(is_joint)
            .chain([self.words.len()])
        {
            let is_lone = |names: bool| {
                (from..end).all(|at| self.is_filler(at) || names && self.is_name(at))
                    && !self.is_negated(from..end)
            };
            let follows_comma = from > 0 && self.words[from - 1].is(",");
            match stretches.last_mut() {
                Some(last) if follows_comma && from < end && is_lone(true) => {
                    (last.end, start) = (end, end + 1)
                }
                None if end < self.words.len() && is_lone(false) => {}
                _ => {
                    stretches.extend((start < end).then_some(start..end));
                    start = end + 1;
                }
            }
            from = end + 1;
        }
        stretches
    }

    fn subject(
        &self,
        clause: &Range<usize>,
        base: &Base,
        topic: Option<usize>,
        may_be_left_out: bool,
    ) -> Option<Mention> {
        let first = clause.clone().find(|at| {
            !self.is_filler(*at) || self.words[*at].is(PRONOUNS) || self.mention_at(*at).is_some()
        })?;
        let word = &self.words[first];
        let standing_for = |at| Some(Mention { at, entity: topic? });
        if word.is(PRONOUNS) {
            return standing_for(first..first + 1);
        }
        let named = self.mentions.iter().find(|mention| {
            clause.contains(&mention.at.start) && !base.entities[mention.entity].facts.is_empty()
        });
        if let Some(named) = named {
            // "The physicist Einstein", "物理学家爱因斯坦", and "In short, Einstein".
            let lead = first..named.at.start.max(first);
            let is_title = lead.clone().all(|at| !self.is_filler(at)) && lead.len() <= 6;
            let is_title = is_title
                && (lead.is_empty()
                    || self.words[lead.end - 1].is("家 司 说 剧")
                    || first > 0 && self.words[first - 1].is("the") && !word.is_han());
            if is_title
                || self.words[named.at.start - 1].is(",")
                    && !self.is_name(named.at.start.saturating_sub(2))
            {
                return Some(named.clone());
            }
        }
        let opener = self.words[clause.start..first].last();
        let is_relative = self.words[clause.start..first]
            .iter()
            .any(|word| word.is("who which where when"));
        let follows_subject = clause.start >= 2
            && self
                .mention_at(clause.start - 2)
                .is_some_and(|mention| Some(mention.entity) == topic);
        let has_own = match word.is_han() {
            true => opener.is_none() && matches!(self.terms[first], Term::Stem(_)),
            false => {
                self.is_name(first)
                    || opener.is_some_and(|word| word.is("the"))
                        && matches!(self.terms[first], Term::Stem(_))
            }
        };
        if opener.is_some_and(|word| word.is("the 该"))
            && word.is("company firm city ship ferry tower book film 公 市 船")
        {
            return standing_for(first..first + 1);
        }
        let describes_subject = follows_subject && opener.is_some_and(|word| word.is("a an"));
        let has_own = has_own && !describes_subject;
        let is_left_out = may_be_left_out && !has_own && (!is_relative || follows_subject);
        standing_for(clause.start..clause.start).filter(|_| is_left_out)
    }
}
