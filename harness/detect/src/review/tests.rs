use indexmap::IndexMap;
use ragtrial_core::Stage;

use super::*;
use crate::case::hits;
use crate::judges::lexical::Lexical;

const FERRY: &str = "The ferry holds 90 cars.";
const BRIDGE: &str = "The bridge opened in 1987.";
const MADE_UP: &str = "Penguins guard the harbour.";

fn reviewer(action: AfterAction) -> Reviewer {
    Reviewer {
        spec: AfterAnswerSpec {
            action,
            ..AfterAnswerSpec::default()
        },
        judge: ("lexical".to_owned(), Arc::new(Lexical)),
        detector: Suite::default(),
        corrector: None,
    }
}

async fn review(action: AfterAction, question: &str, answer: &str, passages: &[&str]) -> Review {
    let hits = hits(passages);
    let case = Case::new(question, &hits).with_answer(answer);
    let draft = Subject {
        question,
        answer,
        claims: &claims(question, answer, &hits),
        case: Some(&case),
        columns: &IndexMap::new(),
        tokens: &[],
        given_samples: &[],
        sampler: None,
    };
    let caller = Caller::new(1, Stage::Mitigate);
    reviewer(action).review(&draft, &caller).await.unwrap()
}

async fn english(action: AfterAction, answer: &str) -> Review {
    review(action, "Tell me about the port.", answer, &[BRIDGE, FERRY]).await
}

#[test]
fn the_risk_chooses_the_action_and_each_level_starts_at_its_figure() {
    use AfterAction::{Annotate, Cite, Correct, Reject};
    let mut reviewer = reviewer(AfterAction::ByRisk);
    let actions = [0.39, 0.4, 0.64, 1.0 - 0.35].map(|risk| reviewer.action(risk, false));
    assert_eq!(actions, [Cite, Correct, Correct, Reject]);
    reviewer.spec.annotate_from = Some(0.2);
    let actions = [0.19, 0.2, 0.4].map(|risk| reviewer.action(risk, false));
    assert_eq!(actions, [Cite, Annotate, Correct]);
}

#[tokio::test]
async fn only_a_supported_claim_that_lacks_its_evidence_gets_a_citation() {
    let draft = format!("{FERRY} {MADE_UP} {BRIDGE} [1]");
    let review = english(AfterAction::Cite, &draft).await;
    assert_eq!(review.answer, format!("{FERRY} [2] {MADE_UP} {BRIDGE} [1]"));
    assert!(!review.is_changed);
}

#[tokio::test]
async fn annotations_count_independent_sources_and_stay_out_of_the_answer() {
    let passages = [BRIDGE, BRIDGE, FERRY, "In summer the ferry holds 90 cars."];
    let draft = format!("{FERRY} [3] {BRIDGE} [1] {MADE_UP}");
    let review = review(AfterAction::Annotate, "Tell me more.", &draft, &passages).await;
    let annotated =
        format!("{FERRY} (verified) [3] {BRIDGE} (partly verified) [1] {MADE_UP} (unverified)");
    assert_eq!(review.annotated, Some(annotated));
    assert_eq!(review.answer, draft);
}

#[tokio::test]
async fn correcting_removes_a_sentence_with_its_marks_and_keeps_the_layout() {
    for (draft, corrected) in [
        (
            format!("{FERRY} {MADE_UP} [1] {BRIDGE}"),
            format!("{FERRY} [2] {BRIDGE} [1]"),
        ),
        (
            format!("- {FERRY}\n- {MADE_UP}\n- {BRIDGE}"),
            format!("- {FERRY} [2]\n- {BRIDGE} [1]"),
        ),
        (
            format!("{FERRY} {MADE_UP}\n\n{BRIDGE}"),
            format!("{FERRY} [2]\n\n{BRIDGE} [1]"),
        ),
        (format!("{FERRY}\n{MADE_UP}\n[1]"), format!("{FERRY} [2]")),
    ] {
        let review = english(AfterAction::Correct, &draft).await;
        assert_eq!(review.answer, corrected);
        assert_eq!(review.steps[0].subject, Some(draft));
    }
}

#[tokio::test]
async fn an_answer_is_rejected_for_one_unsupported_claim_or_when_nothing_is_left() {
    let mixed = format!("{FERRY} {MADE_UP}");
    for (action, draft, answer) in [
        (AfterAction::Reject, &*mixed, text::REFUSAL_EN),
        (AfterAction::ByRisk, &mixed, text::REFUSAL_EN),
        (AfterAction::Correct, MADE_UP, text::REFUSAL_EN),
        (AfterAction::Reject, FERRY, "The ferry holds 90 cars. [2]"),
    ] {
        assert_eq!(english(action, draft).await.answer, answer);
    }
}

#[tokio::test]
async fn a_chinese_answer_is_acted_on_in_chinese() {
    let draft = "渡轮可载90辆汽车。企鹅守卫港口。";
    let act = |action| review(action, "请介绍港口。", draft, &["渡轮可载90辆汽车。"]);
    let annotated = "渡轮可载90辆汽车。 [1]（部分核实）企鹅守卫港口。（未核实）";
    let review = act(AfterAction::Annotate).await;
    assert_eq!(review.annotated.unwrap(), annotated);
    let review = act(AfterAction::Correct).await;
    assert_eq!(review.answer, "渡轮可载90辆汽车。 [1]");
    assert_eq!(act(AfterAction::Reject).await.answer, text::REFUSAL_ZH);
}
