//! RAGTruth's labels, revealed 150 at a time, correct the lexical judge's hallucination rate.

use std::collections::HashMap;

use ragtrial_data::folder::{RunFolder, ScoreRow, TrialRow};
use ragtrial_data::labels::{answers, draw_order};
use ragtrial_stats::{Interval, Judged, Observation, corrected_rate};

use crate::fixture::{Sandbox, shared_data};

const REVEALED: usize = 150;

/// Each scored answer with its label and its id in a sheet.
fn scored(sandbox: &Sandbox) -> Vec<(String, Judged)> {
    let scores = sandbox.rows::<ScoreRow>("out").into_iter();
    let verdicts = scores.filter(|score| score.metric == "hallucination_rate");
    let ids = answers(&RunFolder::open(&sandbox.path("out")).unwrap()).unwrap();
    let mut sources = HashMap::new();
    let trials = sandbox
        .rows::<TrialRow>("out")
        .into_iter()
        .zip(verdicts)
        .zip(ids);
    let scored = trials.filter_map(|((trial, verdict), answer)| {
        let fresh = sources.len();
        let score = Observation {
            value: verdict.value?,
            weight: 1.0,
            cluster: *sources.entry(trial.group).or_insert(fresh),
        };
        Some((
            answer.unwrap().id()?,
            Judged {
                score,
                label: trial.label,
            },
        ))
    });
    scored.collect()
}

/// Hides the labels of all but the answers that `labels export --seed` draws.
fn revealed(all: &[(String, Judged)], seed: u64) -> Vec<Judged> {
    let places: Vec<_> = all.iter().map(|(id, _)| draw_order(seed, id)).collect();
    let mut order = places.clone();
    order.sort_unstable();
    order.dedup();
    let hide = |((_, answer), place): (&(String, Judged), u64)| Judged {
        label: answer.label.filter(|_| place < order[REVEALED]),
        ..*answer
    };
    all.iter().zip(places).map(hide).collect()
}

fn simulate(limit: &str, draws: u32) {
    let Some(path) = shared_data("ragtruth") else {
        return;
    };
    let sandbox = Sandbox::new();
    sandbox.write(
        "spec.yaml",
        "name: labels\njudges: [lexical]\nmetrics: [hallucination_rate]",
    );
    let path = format!("dataset.path={path}");
    sandbox
        .run("spec.yaml", "out", &[&path, "dataset.split=test", limit])
        .succeeds();
    let all = scored(&sandbox);
    let share =
        |of: fn(&Judged) -> f64| all.iter().map(|(_, a)| of(a)).sum::<f64>() / all.len() as f64;
    let (truth, raw) = (
        share(|a| f64::from(a.label.unwrap())),
        share(|a| a.score.value),
    );
    let [mut corrected, mut alone] = [(0.0, 0.0); 2];
    let add = |(covered, width): &mut (f64, f64), (low, high): Interval| {
        *covered += f64::from((low..=high).contains(&truth)) / f64::from(draws);
        *width += (high - low) / f64::from(draws);
    };
    for seed in 0..draws {
        let rate = corrected_rate(&revealed(&all, seed.into())).unwrap();
        add(&mut corrected, rate.interval.unwrap());
        add(&mut alone, rate.labels_alone.fraction_interval().unwrap());
    }
    println!(
        "{} answers, true rate {truth:.3}, the judge's {raw:.3}",
        all.len()
    );
    println!("(coverage, mean width): corrected {corrected:.4?}, labels alone {alone:.4?}");
    assert!(corrected.0 >= 0.93);
}

#[test]
fn the_corrected_rate_covers_ragtruths_own() {
    simulate("dataset.limit=480", 200);
}

#[test]
#[ignore = "a full simulation"]
fn full_coverage_on_ragtruth() {
    simulate("dataset.limit=2700", 4000);
}
