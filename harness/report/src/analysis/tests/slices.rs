use ragtrial_core::{Metric, Score, Status};
use serde_json::{Value, json};

use super::{Experiment, REFUSAL, near};
use crate::analysis::slices::{LeftOut, Slices};

/// One run, in which the F1 of question n is n modulo 2.
fn sliced(questions: usize, columns: impl Fn(usize) -> Value) -> Slices {
    let mut experiment = Experiment::new(1, &[Metric::F1], &[]);
    for question in 0..questions {
        experiment.trial(question, 1).columns = columns(question).to_string();
        experiment.score(Metric::F1, None, Score::Ok((question % 2) as f64));
    }
    experiment.analyse().unwrap().slices
}

/// The first column's slices, with their counts of scored trials.
fn counts(slices: &Slices) -> Vec<String> {
    let cells = slices.cells.iter().filter(|cell| cell.column == 0);
    let cells = cells.map(|cell| {
        let slice = &slices.columns[0].slices[cell.slice];
        let name = slice.text().unwrap_or(format!("{slice:?}"));
        format!("{name}: {}", cell.counts.ok)
    });
    cells.collect()
}

#[test]
fn a_slice_weighs_questions_and_counts_every_trial() {
    let mut experiment = Experiment::new(2, &[Metric::F1], &[]);
    let questions = [
        ("a", 3.0, [Some(Score::Ok(1.0)), Some(Score::Ok(0.0))]),
        ("b", 1.0, [Some(REFUSAL), None]),
        ("a", 1.0, [Some(Score::Ok(0.9)), Some(REFUSAL)]),
    ];
    for (question, (topic, weight, scores)) in questions.into_iter().enumerate() {
        for (run, score) in (1..).zip(scores) {
            let trial = experiment.trial(question, run);
            (trial.columns, trial.weight) = (json!({"topic": topic}).to_string(), Some(weight));
            if let Some(score) = score {
                experiment.score(Metric::F1, None, score);
            }
        }
    }
    let cells = experiment.analyse().unwrap().slices.cells;
    let counts = cells.iter().map(|cell| cell.counts);
    let counts = Vec::from_iter(counts.map(|n| [n.questions, n.ok, n.not_applicable, n.failed]));
    assert_eq!(counts, [[2, 3, 1, 0], [0, 0, 1, 1]]);
    near(cells[0].estimate.map(|e| e.mean), (3.0 * 0.5 + 0.9) / 4.0);
    assert_eq!(cells[1].estimate, None);
}

#[test]
fn a_slice_has_the_clustered_interval_of_its_questions_run_alone() {
    let analyse = |step| {
        let mut experiment = Experiment::new(1, &[Metric::F1], &[]);
        for question in (0..60).step_by(step) {
            let trial = experiment.trial(question, 1);
            trial.answerable = Some(question % 2 == 0);
            trial.group = Some(format!("g{}", question % 7));
            experiment.score(Metric::F1, None, Score::Ok((question % 7) as f64 / 7.0));
        }
        experiment.analyse().unwrap()
    };
    let (slices, alone) = (analyse(1).slices, analyse(2).summary().remove(0));
    assert_eq!(counts(&slices), ["false: 30", "true: 30"]);
    let interval = slices.cells[1].estimate.unwrap().interval.unwrap();
    near(alone.ci_low, interval.0);
    near(alone.ci_high, interval.1);
}

#[test]
fn numbers_fall_into_quantile_bins_and_empty_cells_are_counted() {
    let length = |n: usize| {
        if n < 100 {
            (n + 1).to_string()
        } else {
            " ".into()
        }
    };
    let slices = sliced(103, |n| json!({"length": length(n)}));
    let bins = [
        "≤ 20: 20",
        "(20, 40]: 20",
        "(40, 60]: 20",
        "(60, 80]: 20",
        "> 80: 20",
    ];
    assert_eq!(counts(&slices), [&bins[..], &["Missing: 3"]].concat());
}

#[test]
fn rare_values_are_folded_and_ids_are_left_out_with_a_reason() {
    let slices = sliced(200, |n| {
        json!({"topic": format!("t{:02}", n % 20), "note": format!("n{n}"),
               "source_id": n.to_string(), "split": "dev"})
    });
    assert_eq!(counts(&slices)[10..], ["t10: 10", "Other: 90"]);
    assert_eq!((slices.columns.len(), slices.columns[0].folded), (1, 9));
    let reasons = [
        ("note".to_owned(), LeftOut::TooManyValues),
        ("source_id".to_owned(), LeftOut::TooManyValues),
        ("split".to_owned(), LeftOut::OneValue),
    ];
    assert_eq!(slices.left_out, reasons);
}

#[test]
fn a_large_run_keeps_its_worst_and_failed_trials_and_counts_the_rest() {
    let mut experiment = Experiment::new(1, &[Metric::Faithfulness], &["nli"]);
    for question in 0..10_000 {
        let trial = experiment.trial(question, 1);
        let score = match question % 100 {
            0 => {
                trial.status = Status::Failed;
                continue;
            }
            1 => 0.0,
            2..50 => 0.5,
            _ => 1.0,
        };
        experiment.score(Metric::Faithfulness, Some("nli"), Score::Ok(score));
        experiment.passages([None]);
    }
    let explorer = experiment.analyse().unwrap().explorer;
    let ids = explorer.trials.iter().map(|trial| &trial.entry.id[1..]);
    let kinds = Vec::from_iter(ids.map(|id| id.parse::<u32>().unwrap() % 100));
    let kept = |wanted: std::ops::Range<u32>| kinds.iter().filter(|k| wanted.contains(k)).count();
    assert_eq!([kinds.len(), kept(0..1), kept(1..2)], [3000, 100, 100]);
    let rest = explorer.left_out();
    assert_eq!((rest.trials, rest.failed), (7000, 0));
    assert_eq!(rest.unfaithful as usize + kept(1..50), 4900);
    assert_eq!(explorer.passages.len(), 1);

    // Half of all trials are sound, so half of a fair sample are, within three standard errors.
    let random = kinds.iter().zip(&explorer.trials).filter(|(_, t)| t.random);
    let sound = Vec::from_iter(random.map(|(&kind, _)| f64::from(u8::from(kind >= 50))));
    let share = sound.iter().sum::<f64>() / sound.len() as f64;
    assert!(sound.len() > 1000 && (share - 0.5).abs() < 0.045, "{share}");
}

#[test]
fn long_passages_leave_room_for_fewer_trials() {
    let mut experiment = Experiment::new(1, &[], &[]);
    for question in 0..1000 {
        experiment.trial(question, 1);
        experiment.passages([None]);
        experiment.retrieved[question].text = format!("{question:04}").repeat(2500);
    }
    let explorer = experiment.analyse().unwrap().explorer;
    assert!((450..500).contains(&explorer.trials.len()));
    assert!(serde_json::to_vec(&explorer).unwrap().len() < 4_100_000);
}
