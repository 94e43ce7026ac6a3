//! A trial's diagnosis as a row of its table.

use ragtrial_core::{Counterfactual, Observed, Score, Status, Symptom, Trial};
use ragtrial_data::folder::DiagnosisRow;

/// `None` unless the arm has a diagnosis.
pub fn row(arm: &str, trial: &Trial) -> Option<DiagnosisRow> {
    let found = trial.diagnosis.as_ref()?;
    let answer = |replay: &Observed<Counterfactual>| Some(replay.done()?.answer.clone());
    let outcome = |replay: &Observed<Counterfactual>| {
        let symptom = replay.done()?.symptom;
        Some(symptom.map_or(DiagnosisRow::SOUND, Symptom::as_str).into())
    };
    let failures = [
        ("with_gold", found.with_gold.failure()),
        ("with_other_retriever", found.with_other_retriever.failure()),
        ("without_context", found.without_context.failure()),
    ];
    let unchecked = found.unchecked.as_ref();
    Some(DiagnosisRow {
        arm: arm.to_owned(),
        run: trial.run,
        example_id: trial.example.id.clone(),
        status: unchecked.map_or(Status::Ok, Score::status),
        reason: unchecked.and_then(Score::reason).map(str::to_owned),
        symptom: found.symptom.map(|symptom| symptom.as_str().to_owned()),
        cause: found.cause.map(|cause| cause.as_str().to_owned()),
        confirmed: found.confirmed,
        evidence: found.evidence.clone(),
        lost_in: found.lost_in.map(|stage| stage.as_str().to_owned()),
        with_gold: outcome(&found.with_gold),
        answer_with_gold: answer(&found.with_gold),
        with_other_retriever: outcome(&found.with_other_retriever),
        answer_with_other_retriever: answer(&found.with_other_retriever),
        answer_without_context: found.without_context.done().cloned(),
        replay_failures: (failures.into_iter())
            .filter_map(|(replay, cause)| Some(format!("{replay}: {}", cause?)))
            .collect(),
    })
}
