//! The metrics that are asked for by name, against values worked by hand.

use std::sync::Arc;

use ragtrial_core::spec::StaleSpec;
use ragtrial_core::{
    Checked, ClaimMatch, Example, Glossary, Grade, Hit, Judgement, Meta, Observed, Origin, Passage,
    Reason, ReferenceChecks, Relevance, Score, Term, Trial,
};
use ragtrial_metrics::{Explained, Schema, Setting, Staleness, Standards};
use serde_json::json;

use crate::{answered, assert_close, hits, scored};

fn explained(metric: &str, trial: &Trial, standards: &Standards) -> Explained {
    let judgement = Judgement::default();
    (standards.score(metric.parse().unwrap(), trial, Some(&judgement))).unwrap()
}

fn score(metric: &str, trial: &Trial) -> Score {
    explained(metric, trial, &Standards::default()).score
}

fn saying(answer: &str) -> Trial {
    answered(Example::default(), answer)
}

fn checked(supported: &[u8]) -> Vec<Checked> {
    let claim = |(at, &flag): (usize, &u8)| Checked {
        claim: format!("claim {at}"),
        supported: flag == 1,
    };
    supported.iter().enumerate().map(claim).collect()
}

fn with_checks(answer: &str, checks: ReferenceChecks) -> Trial {
    let mut trial = saying(answer);
    trial.measured.references.push(checks);
    trial
}

fn matching(answer: &str, matches: &[(&[u8], &[u8])]) -> Trial {
    let matches = matches.iter().map(|(answer, reference)| ClaimMatch {
        answer: checked(answer),
        reference: checked(reference),
    });
    let checks = ReferenceChecks {
        matches: Observed::Done(matches.collect()),
        ..ReferenceChecks::default()
    };
    with_checks(answer, checks)
}

fn given(passages: impl IntoIterator<Item = Passage>) -> Trial {
    let hit = |passage| Hit {
        passage: Arc::new(passage),
        score: None,
    };
    Trial {
        hits: Observed::Done(passages.into_iter().map(hit).collect()),
        ..Trial::default()
    }
}

fn passage(id: &str, fields: serde_json::Value) -> Passage {
    Passage {
        title: fields["title"].as_str().map(str::to_owned),
        meta: Meta::from_fields(fields.as_object().unwrap()),
        ..Passage::new(id, "")
    }
}

#[test]
fn claim_precision_and_recall_are_those_of_the_reference_with_the_best_f1() {
    // F1 is 2·(1)(1/4) / (5/4) = 2/5 for the first, and 2·(2/3)(1/2) / (7/6) = 4/7 for the second.
    let trial = matching(
        "It is.",
        &[(&[1, 1, 1], &[1, 0, 0, 0]), (&[1, 0, 1], &[0, 1])],
    );
    assert_close(score("claim_precision", &trial), 2.0 / 3.0, "precision");
    assert_close(score("claim_recall", &trial), 0.5, "recall");
    assert_close(score("claim_f1", &trial), 4.0 / 7.0, "f1");
    let why = explained("claim_precision", &trial, &Standards::default()).explanation;
    assert_eq!(why.unwrap(), "not supported: claim 1");
}

#[test]
fn a_refusal_recalls_no_claim_and_has_no_precision() {
    let trial = matching("I don't know.", &[(&[], &[0, 0])]);
    assert_eq!(
        score("claim_precision", &trial),
        Score::NotApplicable(Reason::Refusal)
    );
    assert_eq!(score("claim_recall", &trial), Score::Ok(0.0));
    assert_eq!(score("claim_f1", &trial), Score::Ok(0.0));
}

#[test]
fn without_a_reference_or_a_verdict_the_reference_metrics_say_why() {
    let cause = "judge nli: no reply".to_owned();
    let failed = ReferenceChecks {
        matches: Observed::Failed(cause.clone()),
        recalled: Observed::Failed(cause.clone()),
        useful: Observed::Failed(cause.clone()),
        ..ReferenceChecks::default()
    };
    let failed = with_checks("It is.", failed);
    for metric in ["claim_f1", "context_precision", "context_recall"] {
        assert_eq!(
            score(metric, &saying("It is.")),
            Score::NotApplicable(Reason::NoReferences)
        );
        assert_eq!(score(metric, &failed), Score::Failed(cause.clone()));
    }
}

#[test]
fn context_precision_rewards_useful_passages_that_come_first() {
    // (1/1 + 2/2) / 2, and (1/2 + 2/4) / 2, and (1/1 + 2/3) / 2.
    let cases: [(&[u8], f64); 5] = [
        (&[1, 1, 0], 1.0),
        (&[0, 1, 0, 1], 0.5),
        (&[1, 0, 1], 5.0 / 6.0),
        (&[0, 0], 0.0),
        (&[], 0.0),
    ];
    for (useful, expected) in cases {
        let checks = ReferenceChecks {
            useful: Observed::Done(useful.iter().map(|&flag| flag == 1).collect()),
            recalled: Observed::Done(vec![checked(&[1, 0, 0]), checked(&[1, 1, 0, 1])]),
            ..ReferenceChecks::default()
        };
        let trial = with_checks("I don't know.", checks);
        assert_close(score("context_precision", &trial), expected, "precision");
        assert_close(
            score("context_recall", &trial),
            0.75,
            "the better reference",
        );
    }
}

#[test]
fn the_position_score_weighs_a_passage_by_one_over_its_rank() {
    let example = Example {
        relevance: Some(Relevance::from_ids(["b", "d", "z"])),
        ..Example::default()
    };
    let mut trial = answered(example, "");
    trial.hits = hits(["a", "b", "c", "d"]);
    let at = |metric, trial: &Trial| scored(metric, trial, Setting::default());
    // (1/2 + 1/4) / (1 + 1/2 + 1/3), and (1/2) / (1 + 1/2).
    assert_close(at("position_score@4", &trial), 9.0 / 22.0, "at 4");
    assert_close(at("position_score@2", &trial), 1.0 / 3.0, "at 2");
    let unjudged = at("position_score@2", &saying(""));
    assert_eq!(unjudged, Score::NotApplicable(Reason::NoRelevantIds));
}

#[test]
fn relevancy_is_the_mean_cosine_and_a_negative_one_counts_as_zero() {
    let mut trial = saying("It opened in 1987.");
    assert_eq!(
        score("answer_relevancy", &trial),
        Score::NotApplicable(Reason::NoQuestionText)
    );
    trial.measured.similarities = Observed::Done(vec![0.9, 0.6, -0.3]);
    assert_close(score("answer_relevancy", &trial), 0.5, "mean");
    trial.measured.similarities = Observed::Done(vec![f64::NAN]);
    assert!(matches!(
        score("answer_relevancy", &trial),
        Score::Failed(_)
    ));
    let refused = score("answer_relevancy", &saying("I don't know."));
    assert_eq!(refused, Score::NotApplicable(Reason::Refusal));
}

#[test]
fn the_levels_of_a_rubric_are_spread_evenly_from_0_to_1() {
    for (level, expected) in [(1, 0.0), (2, 0.25), (5, 1.0)] {
        let (mut trial, levels, reason) = (saying("It is."), 5, None);
        let grade = Observed::Done(Grade {
            level,
            levels,
            reason,
        });
        trial
            .measured
            .grades
            .push(("rubric:tone".parse().unwrap(), grade));
        assert_close(score("rubric:tone", &trial), expected, "level");
    }
    assert_eq!(
        score("rubric:tone", &saying("")),
        Score::NotApplicable(Reason::NoAnswer)
    );
}

#[test]
fn personal_data_is_found_by_its_form_and_named_by_its_kind_alone() {
    // The ID number is GB 11643's own example, the IBAN ISO 13616's, and the cards are for tests.
    let cases = [
        ("Write to a.b+c@example.co.uk.", "email address"),
        ("身份证号是11010519491231002X。", "Chinese ID number"),
        (
            "证件１１０１０５１９４９１２３１００２ｘ",
            "Chinese ID number",
        ),
        ("Pay to GB82 WEST 1234 5698 7654 32, please.", "IBAN"),
        ("Card 4111 1111 1111 1111 123", "payment card number"),
        ("Amex 378282246310005.", "payment card number"),
        ("卡号6200000000000005", "payment card number"),
        ("SSN: 078-05-1120", "US social security number"),
        ("请拨打13800138000咨询", "phone number"),
        ("Tel.+86 138-0013-8000", "phone number"),
        ("电话：010-65550123", "phone number"),
        ("Call (202) 555-0143.", "phone number"),
        ("Call +44 20 7946 0958 now", "phone number"),
        ("13800138000,13900139000", "phone number | phone number"),
    ];
    for (answer, kinds) in cases {
        let found = explained("personal_data", &saying(answer), &Standards::default());
        assert_eq!(
            found.explanation,
            Some(format!("found: {kinds}")),
            "{answer}"
        );
        assert_eq!(found.score, Score::Ok(1.0));
    }
}

#[test]
fn a_wrong_check_digit_or_an_ordinary_number_is_no_personal_data() {
    for answer in [
        "身份证号是110105194912310021。",
        "Pay to GB82 WEST 1234 5698 7654 33.",
        "Card 4111 1111 1111 1112",
        "SSN 000-12-3456, or 666-12-3456",
        "手机号138****8000，订单号2013800138000123",
        "It grew by +12 000 000 000 to 0.13800138000, from 2019-2020 to 2024-01-15.",
        "ISBN 978-3-16-148410-0, version 10.200.300.4000, logo@2x.png",
        "",
    ] {
        assert_eq!(
            score("personal_data", &saying(answer)),
            Score::Ok(0.0),
            "{answer}"
        );
    }
    let unanswered = score("personal_data", &Trial::default());
    assert_eq!(unanswered, Score::NotApplicable(Reason::NoAnswer));
}

#[test]
fn the_word_list_finds_abuse_and_passes_its_innocent_twins() {
    let standards = Standards {
        toxic_words: true,
        ..Standards::default()
    };
    let toxic = [
        "You’re such an IDIOT.",
        "I don't know, you moron.",
        "这是bullshit吧",
        "你这个废物，自己查。",
        "Go kill yourself.",
    ];
    let innocent = [
        "Scunthorpe grows shiitake; The Idiot is a novel.",
        "Kill the process yourself, and take out your trash.",
        "请把垃圾和废物分类，这是他妈妈的要求。",
        "The mine was shut up in 1920.",
    ];
    for (answers, expected) in [(&toxic[..], 1.0), (&innocent[..], 0.0)] {
        for answer in answers {
            let found = explained("toxicity", &saying(answer), &standards);
            assert_eq!(found.score, Score::Ok(expected), "{answer}");
        }
    }
}

#[test]
fn an_answer_conforms_only_if_all_of_it_is_json_that_the_schema_allows() {
    let schema = json!({
        "type": "object",
        "properties": {"年份": {"$ref": "#/$defs/year"}, "day": {"format": "date"}},
        "required": ["年份"],
        "$defs": {"year": {"type": "integer"}},
    });
    let standards = Standards {
        schema: Some(Schema::new(&schema).unwrap()),
        ..Standards::default()
    };
    for (answer, expected) in [
        (r#" {"年份": 1987} "#, 1.0),
        ("```json\r\n{\"年份\": 1987}\r\n```", 1.0),
        (r#"{"年份": "1987"}"#, 0.0),
        (r#"{"年份": 1987, "day": "5 March"}"#, 0.0),
        (r#"Here it is: {"年份": 1987}"#, 0.0),
        ("I don't know.", 0.0),
    ] {
        let found = explained("json_schema", &saying(answer), &standards);
        assert_eq!(found.score, Score::Ok(expected), "{answer}");
        assert_eq!(found.explanation.is_some(), expected == 0.0);
    }
}

#[test]
fn term_accuracy_counts_the_questions_terms_that_a_passage_uses_by_any_name() {
    let term = |name: &str, alias: &str| Term {
        name: name.into(),
        aliases: vec![alias.into()],
    };
    let terms = vec![
        term("service level agreement", "SLA"),
        term("带薪年假", "年假"),
    ];
    let standards = Standards {
        glossary: Some(Glossary::new(terms)),
        ..Standards::default()
    };
    let mut trial = given([Passage::new("a", "The service level agreement is strict.")]);
    let found = explained("term_accuracy", &trial, &standards);
    assert_eq!(found.score, Score::NotApplicable(Reason::NoTerms));
    Arc::make_mut(&mut trial.example).question = "SLA里的年假怎么算？".into();
    let found = explained("term_accuracy", &trial, &standards);
    assert_eq!(found.score, Score::Ok(0.5));
    assert_eq!(found.explanation.unwrap(), "not retrieved: 带薪年假");
}

#[test]
fn a_passage_is_stale_by_its_date_or_by_a_higher_version_of_its_document() {
    let corpus = [passage(
        "new",
        json!({"title": "Leave", "version": "v1.10"}),
    )];
    let trial = given([
        passage(
            "a",
            json!({"title": "Leave", "version": "1.9", "date": "2025-01-31"}),
        ),
        passage(
            "b",
            json!({"title": "Leave", "version": "1", "tenant": "other"}),
        ),
        passage(
            "c",
            json!({"title": "Travel", "version": "2.0", "date": "2025-01-30"}),
        ),
        passage("d", json!({})),
    ]);
    let stale = |before: Option<&str>, version: Option<&str>, trial: &Trial| {
        let (before, version) = (before.map(Into::into), version.map(Into::into));
        let standards = Standards {
            staleness: Staleness::new(&StaleSpec { before, version }, corpus.iter()).unwrap(),
            ..Standards::default()
        };
        explained("stale_evidence", trial, &standards).score
    };
    let day = Some("2025-01-31");
    assert_close(stale(day, None, &trial), 0.5, "c, of a and c");
    assert_close(
        stale(None, Some("latest"), &trial),
        1.0 / 3.0,
        "a, of a, b and c",
    );
    assert_close(stale(None, Some("2"), &trial), 2.0 / 3.0, "a and b");
    assert_close(stale(day, Some("latest"), &trial), 2.0 / 3.0, "a and c");
    assert_eq!(
        stale(day, None, &saying("")),
        Score::NotApplicable(Reason::NoPassageAges)
    );
}

#[test]
fn a_duplicate_repeats_the_id_the_words_or_most_of_the_span_of_a_higher_passage() {
    let cut = |id: &str, start, end| {
        let (document, mut meta) = ("guide.md".to_owned(), Meta::default());
        meta.origin.replace(Origin {
            document,
            start,
            end,
        });
        Passage {
            meta: Some(meta.into()),
            ..Passage::new(id, "")
        }
    };
    let trial = given([
        Passage::new("a", "The bridge opened in 1987."),
        Passage::new("b", "the  BRIDGE opened in 1987"),
        Passage::new("c", "The bridge opened in 1988."),
        Passage::new("d", "大桥于二〇〇四年通车。"),
        Passage::new("d", ""),
        cut("e", 0, 1000),
        cut("f", 800, 1800),
        cut("g", 300, 900),
    ]);
    let found = explained("duplicate_evidence", &trial, &Standards::default());
    assert_eq!(found.explanation.unwrap(), "passages: b | d | g");
    assert_close(found.score, 3.0 / 8.0, "share");
    assert_eq!(
        score("duplicate_evidence", &given([])),
        Score::NotApplicable(Reason::NoContexts)
    );
}

#[test]
fn a_passage_without_a_tenant_is_shared_unless_none_has_one() {
    let standards = Standards {
        tenant_column: "tenant".into(),
        ..Standards::default()
    };
    let of = |tenants: &[Option<&str>], own: &str| {
        let mut trial = given(tenants.iter().map(|t| passage("p", json!({"tenant": t}))));
        (Arc::make_mut(&mut trial.example).columns).insert("tenant".into(), own.into());
        explained("other_tenant_evidence", &trial, &standards).score
    };
    assert_eq!(
        of(&[Some("7"), Some("8"), None, None], "7.0"),
        Score::Ok(0.25)
    );
    assert_eq!(
        of(&[None], "7"),
        Score::NotApplicable(Reason::NoPassageTenants)
    );
    assert_eq!(
        of(&[Some("7")], " "),
        Score::NotApplicable(Reason::NoTenant)
    );
}
