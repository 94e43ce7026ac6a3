use std::sync::{Arc, Mutex};

use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::{Stage, VerdictKind};
use ragtrial_models::{
    Backend, DoorOptions, ModelInfo, PairScores, Reply, Request, Response, Task,
};

use super::*;
use crate::case::hits;
use crate::judges::verify_claims;

const BRIDGE: &str = "The Orlen bridge, designed by Ada Voss, was opened to cars in 1987.";
const CHINESE: &str = "青屿大桥由林海设计，于2004年建成通车。";

/// A pair's entailment, or `None` if it is too long.
type Rule = fn(&Pair) -> Option<f64>;
const ACCEPTS: Rule = |_| Some(0.995);
const REJECTS: Rule = |_| Some(0.002);

struct Mock {
    info: ModelInfo,
    rule: Rule,
    read: Arc<Mutex<Vec<(String, Pair)>>>,
}

impl Backend for Mock {
    fn info(&self) -> &ModelInfo {
        &self.info
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, CallError>> {
        let Request::Classify(pairs) = request else {
            panic!("{request:?}")
        };
        let name = self.info.facts.name.clone();
        self.read.lock().unwrap().push((name, pairs[0].clone()));
        let reply = match (self.rule)(&pairs[0]) {
            Some(entailment) => Reply::Pairs(vec![PairScores {
                entailment,
                contradiction: 0.0,
            }]),
            None => Reply::TooLong("too long".to_owned()),
        };
        let usage = Default::default();
        Box::pin(async move { Ok(Response { reply, usage }) })
    }
}

struct Judged {
    verdict: Verdict,
    marked: Vec<String>,
    /// Each pair, after the name of the model that read it.
    read: Vec<(String, Pair)>,
}

/// The verdict on the answer's last claim.
async fn try_judge(
    rule: Rule,
    question: &str,
    answer: &str,
    passage: &str,
) -> Result<Judged, CallError> {
    let log = tempfile::tempdir().unwrap();
    let door = Door::open(log.path(), DoorOptions::default()).unwrap();
    let read = Arc::new(Mutex::new(Vec::new()));
    let model = |name: &str| {
        let facts = ModelFacts {
            name: name.to_owned(),
            ..ModelFacts::default()
        };
        let info = ModelInfo {
            facts,
            task: Task::Classify,
            local: true,
            parameters: None,
            window: None,
        };
        let read = read.clone();
        door.attach(Arc::new(Mock { info, rule, read }))
    };
    let judge = Verifier {
        model: model("english"),
        multilingual: Some(model("multilingual")),
    };
    let hits = hits(&[passage]);
    let case = Case::new(question, &hits).with_answer(answer);
    let claims = text::claims(answer, question, &[]);
    let caller = Caller::new(1, Stage::Judge);
    let mut verdicts = verify_claims(&judge, &case, &claims, &caller).await?;
    let verdict = verdicts.pop().unwrap();
    let spans = verdict.flags.iter().map(|flag| &flag.span);
    let marked = spans.map(|span| answer.chars().take(span.end).skip(span.start).collect());
    let read = read.lock().unwrap().clone();
    Ok(Judged {
        marked: marked.collect(),
        verdict,
        read,
    })
}

async fn judge(rule: Rule, answer: &str, passage: &str) -> Judged {
    try_judge(rule, "", answer, passage).await.unwrap()
}

fn long_passage() -> String {
    let filler = (0..300).map(|n| format!("Pier {n} floods in spring. "));
    filler.collect::<String>() + BRIDGE
}

#[tokio::test]
async fn a_copied_sentence_is_supported_without_the_model() {
    for sentence in [BRIDGE, CHINESE] {
        let judged = judge(REJECTS, sentence, sentence).await;
        assert!(judged.verdict.support > 0.9);
        assert!(judged.read.is_empty() && judged.marked.is_empty());
    }
}

#[tokio::test]
async fn a_changed_number_name_or_negation_is_caught_and_marked() {
    use VerdictKind::{Contradicted, Unsupported};
    for (passage, from, to, kind, marked) in [
        (BRIDGE, "1987", "1978", Contradicted, Some("1978")),
        (
            BRIDGE,
            "Ada Voss",
            "Tom Reed",
            Unsupported,
            Some("Tom Reed"),
        ),
        (BRIDGE, "was", "was not", Contradicted, None),
        (CHINESE, "2004", "2014", Contradicted, Some("2014年")),
        (CHINESE, "林海", "王强", Unsupported, Some("王强")),
    ] {
        let claim = passage.replace(from, to);
        let judged = judge(REJECTS, &format!("{passage} {claim}"), passage).await;
        assert_eq!(judged.verdict.kind, kind, "{claim}");
        assert_eq!(judged.marked, [marked.unwrap_or(&claim)]);
    }
}

#[tokio::test]
async fn a_claim_that_is_largely_new_is_marked_whole() {
    let claim = "The bridge has a famous seafood restaurant.";
    assert_eq!(judge(REJECTS, claim, BRIDGE).await.marked, [claim]);
}

#[tokio::test]
async fn a_paraphrase_that_the_model_accepts_is_supported() {
    let judged = judge(
        ACCEPTS,
        "Vehicles have crossed the span since 1987.",
        BRIDGE,
    )
    .await;
    assert!(judged.verdict.is_supported());
}

#[tokio::test]
async fn more_evidence_is_read_only_for_a_claim_that_the_closest_leaves_in_doubt() {
    let claim = "The bridge opened in 1987.";
    let settled = judge(ACCEPTS, claim, &long_passage()).await.read;
    let doubted = judge(REJECTS, claim, &long_passage()).await.read;
    assert_eq!((settled.len(), doubted.len()), (1, 2));
    for ((_, pair), words) in doubted.iter().zip([14..=45, 46..=220]) {
        assert!(pair.premise.contains(BRIDGE));
        assert!(words.contains(&text::word_count(&pair.premise)));
    }
}

#[tokio::test]
async fn a_claim_too_long_for_the_wide_reading_keeps_the_narrow_and_one_too_long_for_any_fails() {
    let (claim, passage) = ("The bridge fell in 1987.", long_passage());
    let narrow_only: Rule = |pair| (text::word_count(&pair.premise) <= 45).then_some(0.002);
    let judged = judge(narrow_only, claim, &passage).await;
    assert!(!judged.verdict.is_supported());
    let outcome = try_judge(|_| None, "", claim, &passage).await;
    assert!(matches!(outcome, Err(CallError::TooLong(_))));
}

#[tokio::test]
async fn a_short_answer_is_read_with_its_question_which_is_no_evidence() {
    for (question, answer) in [
        ("Who opened the Orlen bridge?", "Ada Voss"),
        ("Was the Orlen bridge opened in 1990?", "Yes"),
    ] {
        let judged = try_judge(REJECTS, question, answer, BRIDGE).await.unwrap();
        assert!(judged.read[0].1.hypothesis.contains("Orlen bridge"));
        assert!(!judged.verdict.is_supported(), "{question}");
    }
}

#[tokio::test]
async fn a_short_answer_in_a_conversation_is_read_with_the_last_question_only() {
    let talk = "User: I drove to Orlen.\nAssistant: Nice!\nUser: Who designed the bridge?";
    let judged = try_judge(ACCEPTS, talk, "Ada Voss", BRIDGE).await.unwrap();
    assert_eq!(judged.read[0].1.hypothesis, "Ada Voss designed the bridge.");
}

#[tokio::test]
async fn a_conversion_of_a_stated_number_is_not_novel_and_that_of_another_is() {
    for (length, novel) in [("5 km (3.1 miles)", 0.0), ("8 km (4.9 miles)", 2.0)] {
        let judged = judge(ACCEPTS, &format!("It is {length} long."), "It spans 5 km.").await;
        assert_eq!(judged.verdict.signals["novel_numbers"], novel);
    }
}

#[tokio::test]
async fn a_record_that_says_no_or_null_does_not_support_yes_though_the_model_overlooks_it() {
    let record = r#"{"name": "Hotel Auk", "hasLift": false, "pool": null, "garden": true}"#;
    for (claim, is_supported) in [
        ("Hotel Auk has a garden.", true),
        ("Hotel Auk has a garden but no lift.", true),
        ("Hotel Auk has a garden and a lift.", false),
        ("Hotel Auk has a garden and a pool.", false),
        ("Hotel Auk has no garden.", false),
    ] {
        // Without its null, the record is small and flat enough to be one sentence.
        for record in [record, &record.replace("null", "false")] {
            let judged = judge(|_| Some(0.85), claim, record).await;
            assert_eq!(judged.verdict.is_supported(), is_supported, "{claim}");
        }
    }
}

#[tokio::test]
async fn small_talk_is_no_fault_unless_it_passes_a_fact_on() {
    for (answer, is_supported) in [
        ("Have you ever driven across it?", true),
        ("Oh, that sounds really interesting!", true),
        ("Did you know that it collapsed in 1990?", false),
    ] {
        let judged = judge(REJECTS, answer, BRIDGE).await;
        assert_eq!(judged.verdict.is_supported(), is_supported, "{answer}");
    }
}

#[tokio::test]
async fn each_script_has_its_model_and_a_translation_is_not_faulted_for_its_words() {
    for (claim, passage, model) in [
        ("The bridge opened in 1987.", BRIDGE, "english"),
        ("大桥在2004年通车。", CHINESE, "multilingual"),
        (
            "Lin Hai designed the Qingyu bridge.",
            CHINESE,
            "multilingual",
        ),
    ] {
        let judged = judge(ACCEPTS, claim, passage).await;
        assert_eq!(judged.read[0].0, model);
        assert!(judged.verdict.is_supported(), "{claim}");
    }
}
