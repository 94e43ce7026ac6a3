//! Each generator by each judge, and the biases that the crossing shows.

use ragtrial_core::Metric;
use ragtrial_stats::{CrossJudged, Unidentified, holm};
use serde::Serialize;

use super::roster::Roster;
use super::{Figure, LEVEL, Scored, Why};
use crate::analysis::Estimate;

#[derive(Clone, Debug, Serialize)]
pub struct Matrix {
    pub metric: Metric,
    pub generators: Vec<String>,
    pub judges: Vec<String>,
    /// A row for each generator, with its arms pooled.
    pub cells: Vec<Vec<Cell>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Cell {
    pub mean: Figure,
    /// Counted in each arm.
    pub questions: usize,
    /// The judge runs the generator's model.
    pub own: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Bias {
    pub judge: String,
    /// The generator whose model it runs.
    pub generator: Option<String>,
    /// The independent judges that it is held against.
    pub peers: Vec<String>,
    pub own_claims: u64,
    pub other_claims: u64,
    pub leniency: Figure,
    pub self_preference: Figure,
    /// For having none, after Holm's correction over the judges. `None` without an interval.
    pub self_preference_p: Option<f64>,
}

impl Bias {
    pub fn has_preference(&self) -> bool {
        self.self_preference_p.is_some_and(|p| p < LEVEL)
    }
}

pub(super) fn of(roster: &Roster, metric: Metric, scored: &[Scored]) -> Option<Matrix> {
    if roster.generators.len() < 2 {
        return None;
    }
    let cell = |generator: usize, judge: usize| {
        let here = |s: &&Scored| s.judge == judge && roster.seats[s.arm].generator == generator;
        let questions = || scored.iter().filter(here).flat_map(|s| &s.questions);
        let why = match scored.iter().find(here) {
            Some(_) => Why::NothingScored,
            None => Why::NotJudged,
        };
        Cell {
            mean: Figure::of(Estimate::of_fractions(questions().copied()), why),
            questions: questions().count(),
            own: roster.own(judge) == Some(generator),
        }
    };
    let row = |generator| {
        (0..roster.judges.len())
            .map(|j| cell(generator, j))
            .collect()
    };
    Some(Matrix {
        metric,
        generators: roster.generators.iter().map(|g| g.0.clone()).collect(),
        judges: roster.judges.iter().map(|j| j.0.clone()).collect(),
        cells: (0..roster.generators.len()).map(row).collect(),
    })
}

pub(super) fn biases(roster: &Roster, claims: &CrossJudged) -> Vec<Bias> {
    if roster.judges.len() < 2 && roster.generators.len() < 2 {
        return Vec::new();
    }
    let signed = |found, why| Figure::jackknifed(found, (-1.0, 1.0), why);
    let biases = roster
        .standings()
        .into_iter()
        .enumerate()
        .map(|(judge, standing)| {
            let (name, facts) = &roster.judges[judge];
            let preference = claims.self_preference(judge);
            let (leniency, self_preference) = match facts.members.is_empty() {
                true => (
                    signed(claims.leniency(judge), Why::NoForeignClaims),
                    match preference {
                        Ok(found) => signed(Some(found), Why::WeakJudges),
                        Err(cause) => Figure::null(why(cause, roster.generators.len())),
                    },
                ),
                false => (Figure::null(Why::Panel), Figure::null(Why::Panel)),
            };
            let count = |own: bool| {
                let generators =
                    (0..roster.generators.len()).filter(|&g| own == (standing.own == Some(g)));
                generators
                    .map(|generator| claims.count(generator, judge))
                    .sum()
            };
            Bias {
                judge: name.clone(),
                generator: standing.own.map(|own| roster.generators[own].0.clone()),
                peers: (standing.peers.iter())
                    .map(|&peer| roster.judges[peer].0.clone())
                    .collect(),
                own_claims: count(true),
                other_claims: count(false),
                leniency,
                self_preference,
                self_preference_p: preference.ok().and_then(|found| found.p()),
            }
        });
    let mut biases: Vec<Bias> = biases.collect();
    let raw: Vec<f64> = biases.iter().filter_map(|b| b.self_preference_p).collect();
    let tested = biases.iter_mut().flat_map(|b| &mut b.self_preference_p);
    for (p, corrected) in tested.zip(holm(&raw).unwrap_or_default()) {
        *p = corrected;
    }
    biases
}

fn why(cause: Unidentified, generators: usize) -> Why {
    match cause {
        Unidentified::NotAGenerator => Why::NotAGenerator,
        Unidentified::OneSided if generators == 1 => Why::Confounded,
        Unidentified::OneSided => Why::OneSided,
        Unidentified::TooFewJudges => Why::TooFewJudges,
        Unidentified::WeakJudges => Why::WeakJudges,
    }
}
