use std::sync::Arc;

use ragtrial_core::manifest::ModelFacts;
use ragtrial_core::{Stage, text};
use ragtrial_models::{
    Backend, Door, DoorOptions, ModelInfo, Reply, Request, Response, Task, Usage,
};

use super::*;
use crate::case::hits;
use crate::judges::verify_claims;

const WINDOW: usize = 200;

/// Takes `WINDOW` bytes. A word or a Chinese character is supported if the premise has it.
struct Words(ModelInfo);

fn tag(pair: &Pair) -> Reply {
    if pair.premise.len() + pair.hypothesis.len() > WINDOW {
        return Reply::TooLong("too long".to_owned());
    }
    let words = regex::Regex::new(r"[A-Za-z0-9]+|\p{Han}").unwrap();
    let token = |word: regex::Match| TokenSupport {
        span: word.range(),
        support: match pair.premise.contains(word.as_str()) {
            true => 0.75,
            false => 0.25,
        },
    };
    Reply::Tokens(words.find_iter(&pair.hypothesis).map(token).collect())
}

impl Backend for Words {
    fn info(&self) -> &ModelInfo {
        &self.0
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, CallError>> {
        let Request::Tag(pair) = request else {
            panic!("{request:?}")
        };
        let (reply, usage) = (tag(pair), Usage::default());
        Box::pin(async move { Ok(Response { reply, usage }) })
    }
}

async fn judge(answer: &str, passages: &[&str]) -> Result<Vec<Verdict>, CallError> {
    let log = tempfile::tempdir().unwrap();
    let door = Door::open(log.path(), DoorOptions::default()).unwrap();
    let model = door.attach(Arc::new(Words(ModelInfo {
        facts: ModelFacts::default(),
        task: Task::Tag,
        local: true,
        parameters: None,
        window: Some(WINDOW),
    })));
    let judge = Tokens::new(model, &Prompts::default()).unwrap();
    let hits = hits(passages);
    let case = Case::new("", &hits).with_answer(answer);
    let claims = text::claims(answer, "", &[]);
    verify_claims(&judge, &case, &claims, &Caller::new(1, Stage::Judge)).await
}

fn marked(answer: &str, verdicts: &[Verdict]) -> Vec<String> {
    let flags = verdicts.iter().flat_map(|verdict| &verdict.flags);
    let words = |flag: &Flag| {
        answer
            .chars()
            .take(flag.span.end)
            .skip(flag.span.start)
            .collect()
    };
    flags.map(words).collect()
}

#[tokio::test]
async fn only_the_unsupported_words_are_marked_even_after_a_citation() {
    let answer =
        "The bridge opened in 1987. The bridge [1] opened in late 1978 [1]. 大桥于秋季通车。";
    let passages = ["The bridge opened in 1987.", "大桥于春季通车。"];
    let verdicts = judge(answer, &passages).await.unwrap();
    let supports: Vec<_> = verdicts.iter().map(|verdict| verdict.support).collect();
    assert_eq!(supports, [0.75, 0.25, 0.25]);
    assert_eq!(marked(answer, &verdicts), ["late 1978", "秋"]);
    assert_eq!(verdicts[1].flags[0].risk, 0.75);
}

#[tokio::test]
async fn a_claim_may_rest_on_both_ends_of_evidence_that_is_past_the_window() {
    let filler = "Fog is rare. ".repeat(60);
    let passages = ["The ferry is called Tern.", &filler, "It holds 90 cars."];
    let answer = "The ferry Tern holds 90 cars. The ferry Tern holds 70 cars.";
    let verdicts = judge(answer, &passages).await.unwrap();
    assert_eq!(verdicts[0].kind, VerdictKind::Supported);
    for id in ["p1", "p3"] {
        assert!(verdicts[0].evidence_ids.iter().any(|own| own == id));
    }
    assert_eq!(marked(answer, &verdicts), ["70"]);
}

#[tokio::test]
async fn the_end_of_an_answer_that_is_past_the_window_is_judged() {
    let answer = "The ferry holds 90 cars. ".repeat(30) + "The ferry holds 90 buses.";
    let verdicts = judge(&answer, &["The ferry holds 90 cars."]).await.unwrap();
    assert_eq!(marked(&answer, &verdicts), ["buses"]);
}

#[tokio::test]
async fn one_claim_that_cannot_fit_is_a_failure_and_not_cut() {
    let answer = format!("The ferry holds {}cars.", "many ".repeat(40));
    let outcome = judge(&answer, &["The ferry holds cars."]).await;
    assert!(matches!(outcome, Err(CallError::TooLong(_))), "{outcome:?}");
}
