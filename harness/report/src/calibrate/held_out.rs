//! Cross-fitting: each answer is scored by a fit that saw no answer of its source.
//!
//! AUROC is the mean over the folds. Each fold's fit has its own scale, so pooling their risks
//! would break ties and orders that every one of the fits keeps.

use ragtrial_core::calibration::Calibration;
use ragtrial_core::hash::trial_seed;
use ragtrial_core::spec::Band;
use ragtrial_stats::{
    Confusion, Interval, Prediction, Ranking, Reliability, brier, cluster_bootstrap,
    clustered_delong, mean,
};
use serde::Serialize;

use super::fit::{fit, fuse};
use super::labelled::{Answer, Labelled};

const FOLDS: usize = 5;

#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    pub auroc: Option<f64>,
    pub auroc_interval: Option<Interval>,
    pub balanced_accuracy: Option<f64>,
    pub brier: Option<f64>,
    pub ece: Option<f64>,
    /// The share of answers that fall outside its band, and the share of those that it gets wrong.
    pub decided: Option<f64>,
    pub decided_wrongly: Option<f64>,
}

/// The fusion's AUROC minus its best part's.
#[derive(Clone, Debug, Serialize)]
pub struct Gain {
    pub best_part: String,
    pub difference: Option<f64>,
    pub interval: Option<Interval>,
    pub p: Option<f64>,
}

/// The fusion's figures, and those of each part when it is calibrated alone.
pub fn measure(labelled: &Labelled) -> (Figures, Vec<Figures>, Gain) {
    let (folds, answers) = (deal(labelled), &labelled.answers);
    let columns: Vec<_> = (0..labelled.parts.len()).collect();
    // A part's ranking needs no fit. Where it does not apply, it stands at its mean.
    let own: Vec<Vec<f64>> = (columns.iter())
        .map(|&at| {
            let risks = answers.iter().map(|answer| answer.risks[at]);
            let centre = mean(&Vec::from_iter(risks.clone().flatten())).unwrap_or(0.5);
            risks.map(|risk| risk.unwrap_or(centre)).collect()
        })
        .collect();
    let alone: Vec<_> = (columns.iter())
        .map(|&at| CrossFit::new(labelled, &folds, vec![at]).figures(&own[at]))
        .collect();
    let together = CrossFit::new(labelled, &folds, columns.clone());
    let fused = match &own[..] {
        [only] => only.clone(),
        _ => answers.iter().map(|a| together.risk(a)).collect(),
    };

    let auroc = |at: usize| alone[at].auroc.unwrap_or(0.0);
    let best = (columns
        .into_iter()
        .min_by(|&a, &b| auroc(b).total_cmp(&auroc(a))))
    .unwrap_or(0);
    let pairs = (answers.iter().zip(&fused).zip(&own[best]))
        .map(|((answer, &fused), &part)| (answer.predicted(fused), part));
    let gap = clustered_delong(&by_fold(answers, &folds, pairs));
    let test = gap.and_then(|gap| gap.test);
    let gain = Gain {
        best_part: labelled.parts[best].name.clone(),
        difference: gap.map(|gap| gap.difference),
        interval: test.map(|(interval, _)| interval),
        p: test.map(|(_, p)| p),
    };
    (together.figures(&fused), alone, gain)
}

/// `items` has one for each answer.
fn by_fold<T>(
    answers: &[Answer],
    folds: &[usize],
    items: impl Iterator<Item = T>,
) -> [Vec<T>; FOLDS] {
    let mut dealt = [const { Vec::new() }; FOLDS];
    for (answer, item) in answers.iter().zip(items) {
        dealt[folds[answer.source]].push(item);
    }
    dealt
}

/// Each source's fold. Sources are dealt by their share of hallucinations, so that the folds are
/// alike and none holds all of a class.
fn deal(labelled: &Labelled) -> Vec<usize> {
    let mut counts = vec![(0, 0); labelled.sources];
    for answer in &labelled.answers {
        counts[answer.source].0 += u64::from(answer.hallucinated);
        counts[answer.source].1 += 1;
    }
    let mut order: Vec<_> = (0..labelled.sources).collect();
    order.sort_by_cached_key(|&source| {
        let (bad, all) = counts[source];
        let chance = trial_seed(labelled.arm.seed, 0, &source.to_string());
        ((bad << 32) / all, chance)
    });
    let mut folds = vec![0; order.len()];
    for (turn, source) in order.into_iter().enumerate() {
        folds[source] = turn % FOLDS;
    }
    folds
}

struct CrossFit<'a> {
    labelled: &'a Labelled,
    folds: &'a [usize],
    columns: Vec<usize>,
    /// For each fold, the fit on the others.
    fits: Vec<Calibration>,
}

impl<'a> CrossFit<'a> {
    fn new(labelled: &'a Labelled, folds: &'a [usize], columns: Vec<usize>) -> Self {
        let without = |fold| {
            let others = labelled.answers.iter().filter(|a| folds[a.source] != fold);
            fit(labelled, &Vec::from_iter(others), &columns)
        };
        Self {
            fits: (0..FOLDS).map(without).collect(),
            labelled,
            folds,
            columns,
        }
    }

    fn fit_for(&self, answer: &Answer) -> &Calibration {
        &self.fits[self.folds[answer.source]]
    }

    fn risk(&self, answer: &Answer) -> f64 {
        fuse(self.fit_for(answer), answer, &self.columns)
    }

    /// Whether the band flags the answer, unless it passes it on.
    fn decision(&self, answer: &Answer) -> Option<bool> {
        let fit = self.fit_for(answer);
        match self.columns[..] {
            [only] => Band(fit.parts[0].band).flags(answer.risks[only]?),
            _ => Band([fit.levels[0], fit.levels[2]]).flags(self.risk(answer)),
        }
    }

    /// AUROC is that of `ranked`, which has a score for each answer.
    fn figures(&self, ranked: &[f64]) -> Figures {
        let Labelled { answers, arm, .. } = self.labelled;
        let ranked = answers.iter().zip(ranked).map(|(a, &r)| a.predicted(r));
        let rankings = by_fold(answers, self.folds, ranked).map(Ranking::new);
        let resampled = |times: &[u32]| {
            let each = rankings.iter().flatten();
            mean(&Vec::from_iter(
                each.filter_map(|r| r.resampled_auroc(times)),
            ))
        };
        let (mut confusion, mut predictions) = (Confusion::default(), Vec::<Prediction>::new());
        let (mut all, mut decided, mut wrong) = (0.0, 0.0, 0.0);
        for answer in answers {
            let (risk, decision) = (self.risk(answer), self.decision(answer));
            let flagged = risk >= self.fit_for(answer).levels[1];
            confusion.add(flagged, answer.hallucinated, answer.weight);
            predictions.push(answer.predicted(risk));
            all += answer.weight;
            decided += answer.weight * f64::from(decision.is_some());
            wrong += answer.weight * f64::from(decision == Some(!answer.hallucinated));
        }
        Figures {
            auroc: resampled(&vec![1; self.labelled.sources]),
            auroc_interval: cluster_bootstrap(self.labelled.sources, arm.seed, resampled),
            balanced_accuracy: confusion.balanced_accuracy(),
            brier: brier(&predictions),
            ece: Reliability::of(&predictions, |_| 1).ece(),
            decided: Some(decided / all),
            decided_wrongly: (decided > 0.0).then(|| wrong / decided),
        }
    }
}
