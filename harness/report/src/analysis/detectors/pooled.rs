//! One detector's measures over the labelled answers of all runs.

use ragtrial_stats::{
    Confusion, CrossFit, Observation, Prediction, Ranking, Reliability, allow_for_unseen,
    best_threshold, grouped_jackknife,
};
use serde::Serialize;

use crate::analysis::Estimate;
use crate::analysis::auroc::{Label, prediction};
use crate::analysis::measure::{Measure, Why};
use crate::analysis::scores::Column;
use crate::analysis::trials::Trials;

const MOST_POINTS: usize = 200;

#[derive(Clone, Debug, Serialize)]
pub struct Pooled {
    /// The labelled trials that the judge scored, by their label, and those that it did not.
    pub n_hallucinated: u64,
    pub n_sound: u64,
    pub n_unscored: u64,
    pub base_rate: Measure,
    pub average_precision: Measure,
    /// Each answer is decided at its fold's threshold, which was fitted on the other folds.
    pub balanced_accuracy: Measure,
    pub f1: Measure,
    pub fold_thresholds: Vec<f64>,
    /// Fitted on all labelled answers, for use on new ones. Nothing is scored at it.
    pub threshold: Option<f64>,
    pub brier: Measure,
    pub ece: Measure,
    pub aurc: Measure,
    /// `None` when the labels have one class only.
    pub curves: Option<Curves>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Curves {
    /// (false positive rate, true positive rate).
    pub roc: Vec<(f64, f64)>,
    /// (recall, precision).
    pub precision_recall: Vec<(f64, f64)>,
    /// (mean risk, share hallucinated) of each bin.
    pub calibration: Vec<(f64, f64)>,
    /// (share kept, share hallucinated among those).
    pub risk_coverage: Vec<(f64, f64)>,
}

/// A statistic of the clusters, each taken so many times.
type Statistic<'a> = &'a dyn Fn(&[u32]) -> Option<f64>;

impl Pooled {
    pub(super) fn of(label: Label, trials: &Trials, risks: &Column) -> Self {
        let all = || 0..trials.all.len();
        let mut pooled: Vec<_> =
            (all().filter_map(|t| prediction(label, trials, risks, t))).collect();
        let (scored, clusters) = (pooled.len() as u64, renumber(&mut pooled, trials.clusters));
        let n_hallucinated = pooled.iter().filter(|p| p.positive).count() as u64;
        let ranking = Ranking::new(pooled).expect("scores were checked to lie in 0..1");
        let pooled = ranking.predictions();
        let roc = ranking.roc_points(MOST_POINTS);
        let class = |is| trials.clusters_with(|t| risks.value(t).and(label(t)) == Some(is));
        let scarcest = class(true).min(class(false));

        let mean = |value: fn(&Prediction) -> f64| {
            let values = pooled.iter().map(|p| Observation {
                value: value(p),
                weight: p.weight,
                cluster: p.cluster,
            });
            Measure::of(Estimate::of_fractions(values), Why::NoLabels)
        };
        let resampled = |statistic: Statistic, size: usize, why| {
            let estimate = statistic(&vec![1; clusters]).map(|mean| Estimate {
                mean,
                interval: grouped_jackknife(clusters, trials.seed, statistic)
                    .map(|ends| allow_for_unseen(ends, mean, size as f64, (0.0, 1.0)))
                    .map(|(low, high)| (low.max(0.0), high.min(1.0))),
            });
            Measure::of(estimate, if scored == 0 { Why::NoLabels } else { why })
        };
        let fit = CrossFit::new(&ranking, clusters, trials.seed);
        let decided = |measure: fn(&Confusion) -> Option<f64>| {
            let of = |times: &[u32]| measure(&fit.as_ref()?.confusion(&ranking, |c| times[c]));
            resampled(&of, scarcest, Why::OneClassInFolds)
        };
        let precision = |times: &[u32]| {
            (roc.as_ref()).and_then(|_| ranking.resampled_average_precision(|c| times[c]))
        };
        let ece = |times: &[u32]| Reliability::of(pooled, |c| times[c]).ece();
        Self {
            n_hallucinated,
            n_sound: scored - n_hallucinated,
            n_unscored: all().filter_map(label).count() as u64 - scored,
            base_rate: mean(|p| f64::from(p.positive)),
            average_precision: resampled(&precision, scarcest, Why::OneClass),
            balanced_accuracy: decided(Confusion::balanced_accuracy),
            f1: decided(Confusion::f1),
            threshold: best_threshold(&ranking, |_| true),
            brier: mean(|p| (p.score - f64::from(p.positive)).powi(2)),
            ece: resampled(&ece, clusters, Why::NoLabels),
            aurc: resampled(&|times| ranking.aurc(|c| times[c]), clusters, Why::NoLabels),
            fold_thresholds: fit.map(|fit| fit.thresholds).unwrap_or_default(),
            curves: roc.map(|roc| Curves {
                roc,
                precision_recall: ranking.precision_recall_points(MOST_POINTS),
                calibration: Reliability::of(pooled, |_| 1).points(),
                risk_coverage: ranking.risk_coverage_points(MOST_POINTS),
            }),
        }
    }
}

/// Numbers the clusters that have a prediction from 0, and counts them.
fn renumber(predictions: &mut [Prediction], clusters: usize) -> usize {
    let (mut numbers, mut count) = (vec![None; clusters], 0);
    for prediction in predictions {
        prediction.cluster = *numbers[prediction.cluster].get_or_insert(count);
        count = count.max(prediction.cluster + 1);
    }
    count
}
