//! Holds the values of a clause against the facts that it speaks of.

use std::ops::Range;

use super::base::{Base, Fact, Relation, Value};
use super::passage::{Clause, Mention, Passage};
use super::words::{Term, Word, is_region, words};
use crate::detectors::reading::{Figure, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    /// Rounded, or partly given.
    Contained,
    Conflict,
}

pub struct Check {
    pub fit: Fit,
    /// The stated value, in bytes of the passage.
    pub span: Range<usize>,
    /// The triple, as the base words it.
    pub fact: String,
}

/// One relation of one entity, where a clause speaks of it.
struct Slot<'a> {
    base: &'a Base,
    passage: &'a Passage<'a>,
    clause: Range<usize>,
    owner: &'a Mention,
    relation: &'a Relation,
    cue: &'a [Term],
    facts: Vec<&'a Fact>,
}

pub fn check(base: &Base, passage: &Passage, clause: &Clause) -> Vec<Check> {
    let named = passage
        .mentions
        .iter()
        .filter(|mention| clause.at.contains(&mention.at.start));
    let others = named.filter(|mention| {
        clause
            .subject
            .as_ref()
            .is_none_or(|subject| subject.at != mention.at)
    });
    let mut slots = Vec::new();
    for (owner, is_subject) in clause
        .subject
        .iter()
        .map(|owner| (owner, true))
        .chain(others.map(|owner| (owner, false)))
    {
        let facts = &base.entities[owner.entity].facts;
        let mut relations = Vec::from_iter(facts.iter().map(|fact| fact.relation));
        relations.sort_unstable();
        relations.dedup();
        for id in relations {
            let relation = &base.relations[id];
            let is_said = |cue: &&Vec<Term>| {
                cue.iter()
                    .all(|term| passage.terms[clause.at.clone()].contains(term))
            };
            let mut worded = relation.cues.iter().filter(is_said).map(|cue| Slot {
                facts: facts.iter().filter(|fact| fact.relation == id).collect(),
                clause: clause.at.clone(),
                base,
                passage,
                owner,
                relation,
                cue,
            });
            slots.extend(worded.find(|slot| slot.is_owned(is_subject)));
        }
    }
    // "Student price" is meant where "price" is said too.
    let is_outdone = |slot: &Slot| {
        slots.iter().any(|other| {
            other.cue.len() > slot.cue.len()
                && other.sort() == slot.sort()
                && slot.cue.iter().all(|term| other.cue.contains(term))
        })
    };
    let mut checks = Vec::from_iter(
        slots
            .iter()
            .filter(|slot| !is_outdone(slot))
            .filter_map(Slot::check),
    );
    // A value that one fact bears out does not conflict with another.
    let agreed = Vec::from_iter(
        checks
            .iter()
            .filter(|check| check.fit != Fit::Conflict)
            .map(|check| check.span.clone()),
    );
    checks.retain(|check| check.fit != Fit::Conflict || !agreed.contains(&check.span));
    checks
}

impl Slot<'_> {
    fn sort(&self) -> Option<Kind> {
        match &self.facts[0].value {
            Value::Figure(figure) => Some(figure.kind),
            Value::Entity(_) => None,
        }
    }

    fn is_cue(&self, at: usize) -> bool {
        self.passage
            .terms
            .get(at)
            .is_some_and(|term| self.cue.contains(term))
            && !self.owner.at.contains(&at)
    }

    /// A word that may stand between a relation and its subject or value.
    fn is_idle(&self, at: usize) -> bool {
        self.passage.is_filler(at)
            || self.passage.terms[at].is_generic()
            || self.owner.at.contains(&at)
            || self.passage.words[at].is("located situated awarded given granted 位")
    }

    fn reaches_cue(&self, mut words: impl Iterator<Item = usize>) -> bool {
        words
            .find(|at| self.is_cue(*at) || !self.is_idle(*at))
            .is_some_and(|at| self.is_cue(at))
    }

    /// Whether the relation is the owner's, and not that of "Einstein's wife".
    fn is_owned(&self, is_subject: bool) -> bool {
        let (passage, at) = (self.passage, &self.owner.at);
        let is_possessive = passage
            .words
            .get(at.end)
            .is_some_and(|word| word.is("'s 的") && !at.is_empty())
            || passage.words[at.clone()]
                .iter()
                .any(|word| word.is("his her its their 其"));
        if is_possessive {
            return self.reaches_cue(at.end..self.clause.end);
        }
        if !is_subject {
            let is_given = at.start > 1 && passage.terms[at.start - 2].is("many");
            let is_place = !is_given && self.follows(at, "in at to from by with 于 在");
            return !is_place && self.reaches_cue((self.clause.start..at.start).rev());
        }
        // "Quillon founded a charity" is not the founding of Quillon.
        let last_cue = (at.end..self.clause.end)
            .rfind(|at| self.is_cue(*at) && passage.terms[*at].is("event"));
        if last_cue.is_some_and(|cue| {
            cue + 2 < self.clause.end && passage.words[cue + 1].is("a an the its 了")
        }) {
            return false;
        }
        let mut between = (at.end..self.clause.end).take_while(|at| !self.is_cue(*at));
        !between.any(|at| {
            let is_person = at > 0
                && passage.is_name(at)
                && !passage.runs_on(at)
                && !passage.words[at - 1].is("in at the from 于 在")
                && !passage.words[at].is_han();
            passage.words[at].is("that whose after before nominated shortlisted considered expected planned plans will would 妻 父 母 儿 女 兄 弟 将 拟") || is_person
        })
    }

    fn check(&self) -> Option<Check> {
        let mut fits = Vec::new();
        for fact in &self.facts {
            match &fact.value {
                Value::Figure(known) => fits.extend(self.figure_fits(known)),
                Value::Entity(known) => fits.extend(self.name_fits(*known)),
            }
        }
        let distance = |at: &Range<usize>| {
            self.clause
                .clone()
                .filter(|cue| self.is_cue(*cue))
                .map(|cue| cue.abs_diff(at.start))
                .min()
        };
        let (fit, at) = fits
            .into_iter()
            .min_by_key(|(fit, at)| (*fit, distance(at)))?;
        let last_cue = self
            .clause
            .clone()
            .rfind(|at| self.is_cue(*at))
            .unwrap_or(at.start);
        let fit = match (
            self.passage
                .is_negated(self.clause.start..at.start.max(last_cue)),
            fit,
        ) {
            (false, fit) => fit,
            (true, Fit::Exact) => Fit::Conflict,
            (true, _) => return None,
        };
        let values = Vec::from_iter(self.facts.iter().map(|fact| &*fact.written)).join(" | ");
        let subject = &self.base.entities[self.owner.entity].names[0];
        let span = match self.passage.figures.iter().find(|(words, _)| *words == at) {
            Some((_, figure)) => figure.span.clone(),
            None => self.passage.bytes(&at),
        };
        Some(Check {
            fit,
            span,
            fact: format!("{subject}, {}, {values}", self.relation.name),
        })
    }

    fn figure_fits(&self, known: &Figure) -> Vec<(Fit, Range<usize>)> {
        let stated = self
            .passage
            .figures
            .iter()
            .filter(|(at, _)| self.clause.contains(&at.start) && !self.is_cue(at.start));
        // A figure for another year is another fact.
        let is_dated = stated.clone().any(|(at, figure)| {
            figure.kind == Kind::Date
                && self.is_date(at)
                && (figure.span.len() > 4 || self.follows(at, "in of"))
        });
        let fit = |(at, figure): &(Range<usize>, Figure)| {
            let (fit, is_its_value) = match known.kind {
                Kind::Date => (date_fit(figure, known)?, self.is_date(at)),
                _ => (
                    amount_fit(figure, known)?,
                    !is_dated && self.is_amount(at, figure, known),
                ),
            };
            (fit != Fit::Conflict || is_its_value).then(|| (fit, at.clone()))
        };
        stated.filter_map(fit).collect()
    }

    fn follows(&self, at: &Range<usize>, words: &str) -> bool {
        at.start > 0 && self.passage.words[at.start - 1].is(words)
    }

    /// Not "before 1925", nor "his 1905 paper".
    fn is_date(&self, at: &Range<usize>) -> bool {
        match self.passage.words[at.end - 1].is_han() {
            true => !self.passage.words.get(at.end).is_some_and(|word| {
                word.is("前 后 之 以 代") || word.is("的") && !self.is_cue(at.end + 1)
            }),
            false => {
                at.start == 0
                    || self.follows(at, "in on is was year : ( 是 为")
                    || self.is_cue(at.end)
                    || self.is_cue(at.start - 1)
            }
        }
    }

    /// Not "by 200", nor the 12 of "staff in 12 offices".
    fn is_amount(&self, at: &Range<usize>, figure: &Figure, known: &Figure) -> bool {
        let next = self
            .passage
            .words
            .get(at.end)
            .filter(|_| at.end < self.clause.end);
        let counts_it = next.is_none_or(|word| {
            word.is_function() && !word.is("of") || word.is("人 名 位 个 people")
        }) || self.is_cue(at.end)
            || figure.noun == known.noun
            || figure.unit.is_some();
        let is_change = self.passage.words[self.clause.clone()].iter().any(|word| {
            word.is("by than hired added lost cut 增 减 涨 降 比 裁")
                && !(word.is("than") && figure.bound.is_some())
        });
        // "40 staff in its Leeds office" counts a part of the whole.
        let is_part = self.clause.clone().any(|word| {
            let narrows = self.passage.words[word].is("in at 在 部 厂 店");
            let next = word + 1;
            narrows
                && !self.is_cue(word)
                && next < self.clause.end
                && !self.passage.is_figure(next)
                && !self.is_cue(next)
                && !self.passage.words[next].is("a total all least most 职")
        });
        let is_article = figure.span.len() == 3 && self.passage.words[at.start].is("one 一");
        counts_it && !is_part && !is_change && !is_article
    }

    fn name_fits(&self, known: usize) -> Vec<(Fit, Range<usize>)> {
        let mentions = self
            .passage
            .mentions
            .iter()
            .filter(|mention| self.clause.contains(&mention.at.start));
        let exact = mentions.filter(|mention| mention.entity == known);
        let mut fits = Vec::from_iter(exact.map(|mention| (Fit::Exact, mention.at.clone())));
        let mut at = self.clause.start;
        while at < self.clause.end {
            let name = self.name_at(at);
            at = name.as_ref().map_or(at + 1, |name| name.end);
            fits.extend(name.and_then(|name| Some((self.name_fit(&name, known)?, name))));
        }
        fits
    }

    /// A known name, a capitalised one, or a run of Chinese up to the next function word.
    fn name_at(&self, start: usize) -> Option<Range<usize>> {
        let passage = self.passage;
        if self.owner.at.contains(&start) {
            return None;
        }
        if let Some(mention) = passage.mention_at(start) {
            return Some(mention.at.clone());
        }
        let is_han = passage.words[start].is_han();
        let is_part = |at: &usize| match is_han {
            true => {
                passage.words[*at].is_han()
                    && !passage.is_figure(*at)
                    && !passage.words[*at].is("的 是 为 在 于 由 了 和")
                    && !self.is_cue(*at)
                    && passage.mention_at(*at).is_none()
            }
            false => {
                passage.is_name(*at) && !self.is_cue(*at) && (*at == start || passage.runs_on(*at))
            }
        };
        (start..self.clause.end)
            .take_while(is_part)
            .last()
            .map(|last| start..last + 1)
    }

    fn name_fit(&self, at: &Range<usize>, known: usize) -> Option<Fit> {
        let stated = &self.passage.words[at.clone()];
        let entity = self
            .passage
            .mention_at(at.start)
            .map(|mention| mention.entity);
        let written = &self.base.entities[known].names;
        let mut names = Vec::from_iter(written.iter().map(|name| words(name)));
        names.retain(|name| {
            name.first()
                .is_some_and(|word| word.is_han() == stated[0].is_han())
        });
        let shared = |name: &Vec<Word>| {
            stated
                .iter()
                .filter(|word| name.iter().any(|other| other.stem == word.stem))
                .count()
        };
        let is_part = |name: &Vec<Word>| {
            shared(name) >= stated.len().min(name.len())
                && (stated.len() > 1 || !stated[0].is_han())
        };
        if entity.is_some_and(|entity| self.base.links(known, entity) && self.relation.is_place)
            || entity.is_none() && names.iter().any(is_part)
        {
            return Some(Fit::Contained);
        }
        // A name in another script may be the same name, and a country may hold the town.
        let is_comparable = match entity {
            Some(entity)
                if self.base.entities[entity]
                    .object_of
                    .contains(&self.facts[0].relation) =>
            {
                true
            }
            Some(entity) if self.base.links(entity, known) && self.relation.is_place => false,
            _ => {
                (entity.is_some() || !names.is_empty())
                    && is_region(&self.passage.text[self.passage.bytes(at)])
                        == written.iter().any(|name| is_region(name))
            }
        };
        (is_comparable && !self.relation.is_open && self.is_value(at)).then_some(Fit::Conflict)
    }

    /// Whether a name stands where the relation's value would.
    fn is_value(&self, at: &Range<usize>) -> bool {
        let passage = self.passage;
        let (is_after, is_before) = (
            self.reaches_cue((self.clause.start..at.start).rev()),
            self.reaches_cue(at.end..self.clause.end),
        );
        let ends = at.end == self.clause.end
            || self.is_cue(at.end)
            || passage.is_filler(at.end) && !passage.words[at.end].is("的 's");
        let opens = at.start == self.clause.start && is_before && (self.owner.at.start >= at.end);
        let linked = match self.relation.is_place {
            true => "in at is was : 于 在 是 为",
            false => "by is was are : 是 为 由",
        };
        let lead = at.start - usize::from(self.follows(at, "the"))..at.end;
        let is_linked = self.follows(&lead, linked)
            && (is_after || is_before && passage.words[at.start].is_han());
        let has_its_preposition = is_after && self.follows(&lead, &self.relation.prepositions);
        let is_object = !self.relation.is_place
            && lead.start > 0
            && self.is_cue(lead.start - 1)
            && passage.is_name(at.start);
        let is_phrase = passage.words[at.end - 1].is("庭 家 心 一")
            || passage.words[at.start].is_han() && at.len() > 12;
        ends && !is_phrase && (opens || is_linked || has_its_preposition || is_object)
    }
}

fn date_fit(stated: &Figure, known: &Figure) -> Option<Fit> {
    let (a, b) = (stated.date?, known.date?);
    if !a.0.iter().zip(b.0).any(|(a, b)| a.is_some() && b.is_some()) {
        return None;
    }
    match a.order(b).is_eq() {
        true if a == b => Some(Fit::Exact),
        true => Some(Fit::Contained),
        false => (!stated.is_rough && !known.is_rough).then_some(Fit::Conflict),
    }
}

fn amount_fit(stated: &Figure, known: &Figure) -> Option<Fit> {
    let is_date = stated.kind == Kind::Date && stated.span.len() > 4;
    if is_date || (stated.kind == Kind::Other) != (known.kind == Kind::Other) {
        return None;
    }
    let (scale, known_scale) = match (stated.dimension(), known.dimension()) {
        (a, b) if a == b => (stated.scale(), known.scale()),
        // The base names no unit, so a figure far from its own may be in another.
        (Some(_), None)
            if stated.unit.is_some_and(|unit| unit.is_money())
                || (0.5..2.0).contains(&(stated.value / known.value)) =>
        {
            (1.0, 1.0)
        }
        _ => return None,
    };
    let (value, truth) = (stated.value * scale, known.value * known_scale);
    let gap = (value - truth).abs();
    let is_within = stated.bound.is_some_and(|bound| bound.admits(value, truth))
        || known.bound.is_some_and(|bound| bound.admits(truth, value));
    let known_slack = if scale == known_scale {
        known.input_slack()
    } else {
        known.slack()
    };
    Some(match gap <= 1e-9 * truth.abs() {
        true => Fit::Exact,
        false if is_within || gap <= (stated.slack() * scale).max(known_slack * known_scale) => {
            Fit::Contained
        }
        false => Fit::Conflict,
    })
}
