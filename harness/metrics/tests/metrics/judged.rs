use ragtrial_core::VerdictKind::{Contradicted, Supported, Unsupported};
use ragtrial_core::{
    CitationCheck, Example, Judgement, Observed, Reason, Score, Trial, Verdict, VerdictKind,
};
use ragtrial_metrics::Setting;

use crate::{answered, assert_close, scored};

const THREE_CLAIMS: &str = "It opened. It closed. It fell.";

fn citing(metric: &str, trial: &Trial) -> Score {
    scored(
        metric,
        trial,
        Setting {
            citing: true,
            ..Setting::default()
        },
    )
}

fn judged(answer: &str, verdicts: &[(VerdictKind, f64)]) -> Trial {
    let verdict = |&(kind, support)| Verdict::new(kind, support);
    let verdicts = Observed::Done(verdicts.iter().map(verdict).collect());
    let judgements = vec![Judgement {
        verdicts,
        ..Judgement::default()
    }];
    Trial {
        judgements,
        ..answered(Example::default(), answer)
    }
}

/// For each claim: whether its citations support it, and which of them help.
fn cited(checks: [(bool, &[bool]); 3]) -> Trial {
    let checks = checks.map(|(supported, helps)| CitationCheck {
        supported,
        helpful: helps.into(),
    });
    let citations = Observed::Done(checks.into());
    let judgements = vec![Judgement {
        citations,
        ..Judgement::default()
    }];
    Trial {
        judgements,
        ..answered(Example::default(), THREE_CLAIMS)
    }
}

#[test]
fn contradicted_and_unsupported_claims_are_both_unfaithful() {
    let trial = judged(
        THREE_CLAIMS,
        &[(Supported, 0.9), (Contradicted, 0.1), (Unsupported, 0.3)],
    );
    for (metric, value) in [
        ("faithfulness", 1.0 / 3.0),
        ("hallucination_rate", 1.0),
        ("risk", 0.9),
    ] {
        assert_close(citing(metric, &trial), value, metric);
    }
}

#[test]
fn an_answer_whose_claims_are_all_supported_is_no_hallucination() {
    let trial = judged("It opened.", &[(Supported, 0.75)]);
    for (metric, value) in [
        ("faithfulness", 1.0),
        ("hallucination_rate", 0.0),
        ("risk", 0.25),
    ] {
        assert_close(citing(metric, &trial), value, metric);
    }
}

#[test]
fn saying_nothing_is_neither_faithful_nor_unfaithful() {
    let metrics = [
        "faithfulness",
        "hallucination_rate",
        "risk",
        "citation_recall",
        "citation_precision",
    ];
    for (answer, reason) in [
        ("I don't know [1].", Reason::Refusal),
        ("Hello!", Reason::NoClaims),
    ] {
        for metric in metrics {
            assert_eq!(
                citing(metric, &judged(answer, &[])),
                Score::NotApplicable(reason),
                "{metric}"
            );
        }
    }
}

#[test]
fn a_judge_that_skips_a_claim_has_failed() {
    let score = citing(
        "faithfulness",
        &judged(THREE_CLAIMS, &[(Supported, 1.0); 2]),
    );
    assert_eq!(
        score,
        Score::Failed("the judge gave 2 verdicts for 3 claims".into())
    );
}

#[test]
fn a_judge_may_pool_its_verdicts_into_a_risk_of_its_own() {
    let mut trial = judged("It opened.", &[(Supported, 0.75)]);
    trial.judgements[0].risk = Some(0.4);
    assert_close(citing("risk", &trial), 0.4, "risk");
}

#[test]
fn a_support_that_is_no_probability_gives_no_risk() {
    let score = citing("risk", &judged("It opened.", &[(Supported, f64::NAN)]));
    assert!(matches!(score, Score::Failed(_)), "{score:?}");
}

#[test]
fn citation_recall_is_over_claims_and_precision_over_counted_citations() {
    // One spare citation; two that do not support their claim; and an uncited claim.
    let trial = cited([(true, &[true, false]), (false, &[true, true]), (false, &[])]);
    assert_close(citing("citation_recall", &trial), 1.0 / 3.0, "recall");
    assert_close(citing("citation_precision", &trial), 0.25, "precision");
}

#[test]
fn an_uncited_answer_scores_zero_unless_its_whole_arm_does_not_cite() {
    let trial = cited([(false, &[]); 3]);
    for metric in ["citation_recall", "citation_precision"] {
        assert_eq!(citing(metric, &trial), Score::Ok(0.0));
        let uncited = scored(metric, &trial, Setting::default());
        assert_eq!(uncited, Score::NotApplicable(Reason::NoCitations));
    }
}
