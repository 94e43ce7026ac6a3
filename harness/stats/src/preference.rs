//! A judge's leniency, and its preference for its own model's claims.
//!
//! Comparing a judge's verdicts on its own and on others' claims within the two strata of a
//! neutral judge's verdict is a regression on that verdict. The neutral judge errs, which flattens
//! the slope and leaves part of a difference in quality to pass for preference. A third judge
//! mends that as an instrument: the true slope is cov(judge, third) / cov(neutral, third). Both
//! covariances are taken within one generator, so the third judge may have a preference of its own.

use crate::folds::{Folds, Jackknifed};
use crate::ratio;

/// How a judge stands to the rest of an experiment.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// The generator that runs the same model.
    pub own: Option<usize>,
    /// Judges that share a model with neither it nor each other.
    pub peers: Vec<usize>,
}

/// Why self-preference cannot be told from the data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unidentified {
    /// The judge's model wrote no answer.
    NotAGenerator,
    /// It did not judge both its own claims and another generator's.
    OneSided,
    /// It takes a neutral judge of both generators, and a third judge.
    TooFewJudges,
    /// The other judges do not clearly agree beyond chance on the other generators' claims.
    WeakJudges,
}

/// For each generator and pair of judges, sums over the claims that both judged.
#[derive(Clone, Debug)]
pub struct CrossJudged {
    generators: usize,
    judges: Vec<Standing>,
    folds: Folds,
    /// Unweighted, by generator and then judge.
    counts: Vec<u64>,
}

/// Two judges on one generator's claims.
struct Pair {
    weight: f64,
    first: f64,
    second: f64,
    covariance: f64,
}

impl CrossJudged {
    pub fn new(generators: usize, judges: Vec<Standing>) -> Self {
        Self {
            folds: Folds::new(generators * judges.len().pow(2) * 3),
            counts: vec![0; generators * judges.len()],
            generators,
            judges,
        }
    }

    /// Adds one claim. `verdicts` holds each judge that gave one, and whether it was supported.
    pub fn add(
        &mut self,
        generator: usize,
        cluster: usize,
        weight: f64,
        verdicts: &[(usize, bool)],
    ) {
        for &(first, supports) in verdicts {
            self.counts[generator * self.judges.len() + first] += 1;
            for &(second, agrees) in verdicts {
                let at = self.index(generator, first, second);
                let sums = self.folds.of(cluster);
                sums[at] += weight;
                sums[at + 1] += weight * f64::from(supports);
                sums[at + 2] += weight * f64::from(supports && agrees);
            }
        }
    }

    /// How many of the generator's claims the judge gave a verdict on.
    pub fn count(&self, generator: usize, judge: usize) -> u64 {
        self.counts[generator * self.judges.len() + judge]
    }

    fn index(&self, generator: usize, first: usize, second: usize) -> usize {
        ((generator * self.judges.len() + first) * self.judges.len() + second) * 3
    }

    fn pair(&self, sums: &[f64], generator: usize, first: usize, second: usize) -> Option<Pair> {
        let at = self.index(generator, first, second);
        let weight = Some(sums[at]).filter(|&weight| weight > 0.0)?;
        let second = sums[self.index(generator, second, first) + 1] / weight;
        let first = sums[at + 1] / weight;
        Some(Pair {
            weight,
            first,
            second,
            covariance: sums[at + 2] / weight - first * second,
        })
    }

    /// The share of claims that the judge supports, minus its peers' share of the same claims.
    /// No judge's verdict on its own model's claims enters. `None` where that leaves nothing.
    pub fn leniency(&self, judge: usize) -> Option<Jackknifed> {
        let foreign = |judge: usize, generator| self.judges[judge].own != Some(generator);
        self.folds.jackknife(|sums| {
            let (mut excess, mut weight) = (0.0, 0.0);
            for generator in (0..self.generators).filter(|&g| foreign(judge, g)) {
                let peers = self.judges[judge].peers.iter();
                let peers = peers.filter(|&&peer| foreign(peer, generator));
                for pair in peers.filter_map(|&peer| self.pair(sums, generator, judge, peer)) {
                    excess += pair.weight * (pair.first - pair.second);
                    weight += pair.weight;
                }
            }
            ratio(excess, weight)
        })
    }

    /// The share of its own model's claims that the judge supports, minus the share that it
    /// would support if another generator had written claims of the same quality.
    pub fn self_preference(&self, judge: usize) -> Result<Jackknifed, Unidentified> {
        let own = self.judges[judge].own.ok_or(Unidentified::NotAGenerator)?;
        let total = self.folds.total();
        let judged = |generator| self.pair(&total, generator, judge, judge).is_some();
        if !judged(own) || !(0..self.generators).any(|other| other != own && judged(other)) {
            return Err(Unidentified::OneSided);
        }
        let parts = |sums: &[f64]| self.ratio_parts(sums, judge, own);
        let strength = self.folds.jackknife(|sums| Some(parts(sums)?.1));
        let strength = strength.ok_or(Unidentified::TooFewJudges)?;
        if strength.interval().is_none_or(|(low, _)| low <= 1e-9) {
            return Err(Unidentified::WeakJudges);
        }
        let preference = self.folds.jackknife(|sums| {
            let (excess, strength) = parts(sums)?;
            ratio(excess, strength)
        });
        preference.ok_or(Unidentified::WeakJudges)
    }

    /// Self-preference as a numerator and a denominator, each summed over every choice of another
    /// generator, a neutral judge and a third judge. `None` when there is no such choice.
    fn ratio_parts(&self, sums: &[f64], judge: usize, own: usize) -> Option<(f64, f64)> {
        let peers = &self.judges[judge].peers;
        let mut parts = None;
        for other in (0..self.generators).filter(|&other| other != own) {
            for &neutral in peers.iter().filter(|&&p| self.judges[p].own != Some(other)) {
                let beside = |generator| self.pair(sums, generator, judge, neutral);
                let Some((home, away)) = beside(own).zip(beside(other)) else {
                    continue;
                };
                for &third in peers.iter().filter(|&&third| third != neutral) {
                    let covariance = |with| Some(self.pair(sums, other, with, third)?.covariance);
                    if let Some((rise, run)) = covariance(judge).zip(covariance(neutral)) {
                        let (excess, strength) = parts.get_or_insert((0.0, 0.0));
                        *excess += away.weight
                            * ((home.first - away.first) * run
                                - (home.second - away.second) * rise);
                        *strength += away.weight * run;
                    }
                }
            }
        }
        parts
    }
}
