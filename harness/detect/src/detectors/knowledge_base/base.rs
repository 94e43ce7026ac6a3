//! The triples, indexed by the names of their subjects.

use std::collections::HashMap;

use ragtrial_core::{Knowledge, Triple};

use super::words::{Term, key, terms, words};
use crate::detectors::reading::{Figure, Kind, Unit, figures, pattern};

#[derive(Default)]
pub struct Base {
    pub entities: Vec<Entity>,
    pub relations: Vec<Relation>,
    /// `None` for a name that several entities share.
    pub names: HashMap<String, Option<usize>>,
    /// The last words of subjects' names.
    pub surnames: HashMap<String, Option<usize>>,
    /// In words.
    pub longest_name: usize,
}

#[derive(Default)]
pub struct Entity {
    /// As written, the triples' own first.
    pub names: Vec<String>,
    pub facts: Vec<Fact>,
    /// The relations whose object it is.
    pub object_of: Vec<usize>,
}

pub struct Fact {
    pub relation: usize,
    pub written: String,
    pub value: Value,
}

pub enum Value {
    Figure(Figure),
    Entity(usize),
}

#[derive(Default)]
pub struct Relation {
    pub name: String,
    /// For each of its names, the terms that a clause must hold to speak of it.
    pub cues: Vec<Vec<Term>>,
    /// Its bare numbers are years.
    pub is_time: bool,
    pub is_place: bool,
    /// A name that the base does not list is no conflict.
    pub is_open: bool,
    /// The "from" of "sails from", with a space after each.
    pub prepositions: String,
    /// The metres of "height_m".
    unit: Option<Unit>,
}

impl Relation {
    fn add_name(&mut self, name: &str) {
        let spaced = pattern!("([a-z])([A-Z])").replace_all(name, "$1 $2");
        let mut words = words(&spaced);
        words.retain(|word| !word.is("( )"));
        if let [_, .., last] = &words[..]
            && let Some((unit, _)) = Unit::starting(&last.folded)
            && (unit.dimension != "time" || last.folded.ends_with('s'))
        {
            self.unit = Some(unit);
            words.pop();
        }
        if let Some(last) = words
            .last()
            .filter(|word| word.is("from to with for on of"))
        {
            self.prepositions.extend([&*last.folded, " "]);
        }
        let all = terms(&words);
        let has = |kind| all.iter().any(|term| term.is(kind));
        self.is_time |= has("time") || has("event");
        self.is_open |= has("many");
        self.is_place |= has("place")
            || words.last().is_some_and(|word| word.is("in at 于 在"))
            || pattern!("(?i)born|birth|died|death|headq|hq|locat|总部|位于|出生").is_match(name);
        let content = all
            .iter()
            .zip(&words)
            .filter(|(term, word)| matches!(term, Term::Meaning(_)) || !word.is_function());
        let mut cue = Vec::from_iter(content.map(|(term, _)| term.clone()));
        if !cue.iter().all(Term::is_generic) {
            cue.retain(|term| !term.is_generic());
        }
        // "The 1921 Nobel Prize" names the relation "won Nobel Prize" without its verb.
        let won = &terms(&self::words("won"))[0];
        if cue.iter().any(|term| term != won) {
            cue.retain(|term| term != won);
        }
        self.cues.extend((!cue.is_empty()).then_some(cue));
    }
}

impl Base {
    pub fn new(knowledge: &Knowledge) -> Self {
        let mut base = Self::default();
        let (mut entities, mut relations) = (HashMap::new(), HashMap::new());
        let name = |written: &str| key(&words(written));
        let subjects = knowledge.triples.iter().map(|triple| name(&triple.subject));
        let subjects: std::collections::HashSet<_> = subjects.collect();
        // An alias stands for its name in the triples too, unless it is the alias of several.
        let mut stands_for = HashMap::new();
        for (own, alias) in knowledge
            .aliases
            .iter()
            .filter(|(own, alias)| name(own) != name(alias))
        {
            let (own, alias) = (name(own), name(alias));
            // Aliases may be listed under a name that no triple uses.
            let is_reversed = !subjects.contains(&own) && subjects.contains(&alias);
            let (own, alias) = if is_reversed {
                (alias, own)
            } else {
                (own, alias)
            };
            if stands_for.get(&own) != Some(&Some(alias.clone())) {
                claim(&mut stands_for, alias, own);
            }
        }
        let usual = |written: &str| {
            let name = name(written);
            stands_for.get(&name).cloned().flatten().unwrap_or(name)
        };
        for Triple {
            subject,
            relation,
            object,
        } in &knowledge.triples
        {
            let relation = *relations
                .entry(usual(relation))
                .or_insert_with(|| base.add_relation(relation));
            let mut entity = |base: &mut Self, written: &str| {
                let id = *entities
                    .entry(usual(written))
                    .or_insert(base.entities.len());
                base.add_name(id, written);
                id
            };
            let subject = entity(&mut base, subject);
            let value = match figure(object, &base.relations[relation]) {
                Some(figure) => Value::Figure(figure),
                None => Value::Entity(entity(&mut base, object)),
            };
            base.add_fact(
                subject,
                Fact {
                    relation,
                    written: object.clone(),
                    value,
                },
            );
        }
        for (own, alias) in &knowledge.aliases {
            if let Some(&entity) = entities.get(&usual(own)) {
                base.add_name(entity, own);
                base.add_name(entity, alias);
            }
            if let Some(&relation) = relations.get(&usual(own)) {
                base.relations[relation].add_name(alias);
            }
        }
        base.add_surnames();
        base
    }

    fn add_relation(&mut self, name: &str) -> usize {
        let mut relation = Relation {
            name: name.to_owned(),
            ..Relation::default()
        };
        relation.add_name(name);
        self.relations.push(relation);
        self.relations.len() - 1
    }

    fn add_name(&mut self, entity: usize, name: &str) {
        if entity == self.entities.len() {
            self.entities.push(Entity::default());
        }
        if !self.entities[entity]
            .names
            .iter()
            .any(|known| known == name)
        {
            let words = words(name);
            self.longest_name = self.longest_name.max(words.len());
            claim(&mut self.names, key(&words), entity);
            self.entities[entity].names.push(name.to_owned());
        }
    }

    fn add_fact(&mut self, subject: usize, fact: Fact) {
        if let Value::Entity(object) = fact.value {
            let is_rival = |other: &Fact| {
                other.relation == fact.relation
                    && !matches!(other.value, Value::Entity(same) if same == object)
            };
            self.relations[fact.relation].is_open |=
                self.entities[subject].facts.iter().any(is_rival);
            if !self.entities[object].object_of.contains(&fact.relation) {
                self.entities[object].object_of.push(fact.relation);
            }
        }
        self.entities[subject].facts.push(fact);
    }

    fn add_surnames(&mut self) {
        for (id, entity) in self
            .entities
            .iter()
            .enumerate()
            .filter(|(_, entity)| !entity.facts.is_empty())
        {
            if let [_, .., last] = &words(&entity.names[0])[..]
                && last.is_capital
                && last.folded.len() > 2
            {
                claim(&mut self.surnames, last.folded.clone(), id);
            }
        }
    }

    /// Whether a triple joins two entities, as "Ulm, country, Germany" does.
    pub fn links(&self, from: usize, to: usize) -> bool {
        (self.entities[from].facts.iter())
            .any(|fact| matches!(fact.value, Value::Entity(object) if object == to))
    }
}

/// A name that two owners claim belongs to neither.
fn claim<T: PartialEq>(names: &mut HashMap<String, Option<T>>, name: String, owner: T) {
    let owner = Some(owner);
    match names.get_mut(&name) {
        Some(known) if *known != owner => *known = None,
        Some(_) => {}
        None => drop(names.insert(name, owner)),
    }
}

/// An object that is one number or date, with at most a unit after it.
fn figure(object: &str, relation: &Relation) -> Option<Figure> {
    // A spreadsheet's date has a time of day.
    let object = pattern!(r"[T_]00:00(:00)?Z?$").replace(object, "");
    let [mut figure] = <[Figure; 1]>::try_from(figures(&object)).ok()?;
    let (before, after) = (
        &object[..figure.span.start],
        object[figure.span.end..].trim(),
    );
    let is_bare =
        figure.bound.is_some() || figure.is_rough || !before.contains(char::is_alphabetic);
    let is_name = figure.unit.is_none()
        && (after.starts_with(char::is_uppercase)
            || !after.is_empty() && !object.contains(|c: char| c.is_ascii_digit()));
    if !is_bare || is_name || words(after).len() > 4 {
        return None;
    }
    let is_year =
        relation.is_time && after.is_empty() || relation.is_open && figure.value >= 1800.0;
    if figure.kind == Kind::Date && figure.span.len() == 4 && !is_year {
        (figure.kind, figure.date) = (Kind::Number, None);
    }
    if figure.kind == Kind::Number {
        figure.unit = figure.unit.or(relation.unit);
    }
    Some(figure)
}
