//! Who is who across arms. Names do not tell: `self` is another model in each arm, and a named
//! judge may be a generator's model.

use ragtrial_core::manifest::{ArmFacts, JudgeFacts, ModelFacts};
use ragtrial_stats::Standing;

use crate::wording::letter;

#[derive(Default)]
pub struct Roster<'a> {
    /// Each with its name, and the first arm that has it.
    pub generators: Vec<(String, &'a ArmFacts)>,
    pub judges: Vec<(String, &'a JudgeFacts)>,
    /// One for each arm.
    pub seats: Vec<Seats>,
}

pub struct Seats {
    pub generator: usize,
    /// Indexes in the arm and in the roster. A judge that has two names is here once.
    pub judges: Vec<(usize, usize)>,
}

/// Settings such as a request's extra body do not make another model.
fn same_model(a: &ModelFacts, b: &ModelFacts) -> bool {
    (&a.name, &a.endpoint) == (&b.name, &b.endpoint)
}

fn model_of(arm: &ArmFacts) -> Option<&ModelFacts> {
    arm.generator.as_ref()?.model.as_ref()
}

fn same_generator(a: &ArmFacts, b: &ArmFacts) -> bool {
    let system = |arm: &ArmFacts| {
        let system = arm.system.clone().filter(|system| system.role.generates());
        system.map(|system| (system.address, system.version))
    };
    match (model_of(a), model_of(b)) {
        (Some(a), Some(b)) => same_model(a, b),
        (None, None) => a.generator.is_some() == b.generator.is_some() && system(a) == system(b),
        _ => false,
    }
}

fn generator_name(arm: &ArmFacts) -> &str {
    let system = arm.system.as_ref().filter(|system| system.role.generates());
    let name = arm.generator.as_ref().map(|generator| &generator.name);
    (name.or(system.map(|system| &system.address))).unwrap_or(&arm.dataset.name)
}

fn same_judge(a: &JudgeFacts, b: &JudgeFacts) -> bool {
    if !a.members.is_empty() || !b.members.is_empty() {
        let mut members = a.members.iter().zip(&b.members);
        return a.members.len() == b.members.len() && members.all(|(a, b)| same_judge(a, b));
    }
    (&a.method, &a.models, &a.prompt) == (&b.method, &b.models, &b.prompt)
        && (!a.models.is_empty() || a.name == b.name)
}

/// Whether two judges share a model or a member, so that their agreement is no evidence.
pub fn overlap(a: &JudgeFacts, b: &JudgeFacts) -> bool {
    same_judge(a, b)
        || (a.models.iter()).any(|a| b.models.iter().any(|b| same_model(a, b)))
        || a.members.iter().any(|member| overlap(member, b))
        || b.members.iter().any(|member| overlap(a, member))
}

/// The positions of judges of which no two overlap. Single judges go before panels.
pub fn independent<'a>(judges: impl IntoIterator<Item = &'a JudgeFacts>) -> Vec<usize> {
    let mut judges: Vec<_> = judges.into_iter().enumerate().collect();
    judges.sort_by_key(|(_, judge)| !judge.members.is_empty());
    let mut chosen: Vec<(usize, &JudgeFacts)> = Vec::new();
    for (at, judge) in judges {
        if !chosen.iter().any(|(_, known)| overlap(known, judge)) {
            chosen.push((at, judge));
        }
    }
    chosen.into_iter().map(|(at, _)| at).collect()
}

/// The index of `item`, which is added unless it is known. A name that is taken gets the letter
/// of the arm.
fn seat<T: Copy>(
    known: &mut Vec<(String, T)>,
    (name, item): (&str, T),
    arm: usize,
    same: fn(T, T) -> bool,
) -> usize {
    (known.iter().position(|(_, known)| same(*known, item))).unwrap_or_else(|| {
        let name = match known.iter().any(|(taken, _)| taken == name) {
            true => format!("{name} ({})", letter(arm)),
            false => name.to_owned(),
        };
        known.push((name, item));
        known.len() - 1
    })
}

impl<'a> Roster<'a> {
    pub fn of(arms: &'a [ArmFacts]) -> Self {
        let mut roster = Self::default();
        for (index, arm) in arms.iter().enumerate() {
            let writer = generator_name(arm);
            let generator = seat(&mut roster.generators, (writer, arm), index, same_generator);
            let mut judges: Vec<(usize, usize)> = Vec::new();
            for (at, judge) in arm.judges.iter().enumerate() {
                let is_relative = judge.is_self && judge.name == "self";
                let name = if is_relative { writer } else { &judge.name };
                let seat = seat(&mut roster.judges, (name, judge), index, same_judge);
                if judges.iter().all(|&(_, taken)| taken != seat) {
                    judges.push((at, seat));
                }
            }
            roster.seats.push(Seats { generator, judges });
        }
        roster
    }

    /// The generator whose model a single judge runs.
    pub fn own(&self, judge: usize) -> Option<usize> {
        let judge = self.judges[judge].1;
        let runs = |model| judge.models.iter().any(|own| same_model(own, model));
        let mut generators = self.generators.iter();
        let own = generators.position(|(_, arm)| model_of(arm).is_some_and(runs));
        own.filter(|_| judge.members.is_empty())
    }

    /// A panel is nobody's peer, since its members may each have their own preference.
    pub fn standings(&self) -> Vec<Standing> {
        let facts = |judge: usize| self.judges[judge].1;
        let standing = |judge: usize| {
            let others: Vec<usize> = (0..self.judges.len())
                .filter(|&other| facts(other).members.is_empty())
                .filter(|&other| !overlap(facts(judge), facts(other)))
                .collect();
            let peers = independent(others.iter().map(|&other| facts(other)));
            Standing {
                own: self.own(judge),
                peers: peers.into_iter().map(|at| others[at]).collect(),
            }
        };
        (0..self.judges.len()).map(standing).collect()
    }
}
