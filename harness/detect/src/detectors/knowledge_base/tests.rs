use ragtrial_core::{Knowledge, Score, Triple, text};

use super::*;

/// Model-written. Each line of `cases.txt` is an expected outcome, a question and an answer.
const TRIPLES: &str = include_str!("triples.txt");

fn find(question: &str, answer: &str) -> Finding {
    let mut knowledge = Knowledge::default();
    for line in TRIPLES.lines() {
        match Vec::from_iter(line.split(" | ").map(str::to_owned))[..] {
            [ref name, ref alias] => knowledge.aliases.push((name.clone(), alias.clone())),
            [ref subject, ref relation, ref object] => knowledge.triples.push(Triple {
                subject: subject.clone(),
                relation: relation.clone(),
                object: object.clone(),
            }),
            _ => panic!("{line}"),
        }
    }
    let detector = KnowledgeBase {
        base: Base::new(&knowledge),
        contained_score: 0.8,
        pass_from: 0.7,
    };
    detector.finding(question, answer, &text::claims(answer, question, &[]))
}

/// The marked words, or else `supported` or `unknown`.
fn outcome(question: &str, answer: &str) -> String {
    let finding = find(question, answer);
    let marked =
        |flag: &Flag| String::from_iter(answer.chars().take(flag.span.end).skip(flag.span.start));
    match finding.risk {
        Score::Ok(1.0) => Vec::from_iter(finding.flags.iter().map(marked)).join(" + "),
        Score::Ok(_) => "supported".to_owned(),
        _ => "unknown".to_owned(),
    }
}

#[test]
fn a_conflict_is_marked_an_agreement_is_supported_and_an_absent_fact_is_unknown() {
    let mut wrong = Vec::new();
    for line in include_str!("cases.txt")
        .lines()
        .filter(|line| !line.is_empty())
    {
        let (expected, rest) = line.split_once(" | ").unwrap();
        let (question, answer) = rest.split_once(" | ").unwrap_or(("", rest));
        let found = outcome(question, answer);
        if found != expected {
            wrong.push(format!("{line} => {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_conflict_names_the_triple() {
    let finding = find("", "Einstein won the Nobel Prize in 1925.");
    assert!(
        finding
            .explanation
            .unwrap()
            .contains("(Albert Einstein, nobel_prize_year, 1921)")
    );
}

#[test]
fn without_a_conflict_the_risk_is_the_mean_doubt() {
    // Exact 0, a year of a full date 0.2, unknown 0.5.
    let finding = find(
        "",
        "Einstein died in 1955. Einstein was born in 1879. Einstein played the violin.",
    );
    assert!((finding.risk.value().unwrap() - 0.7 / 3.0).abs() < 1e-12);
    assert_eq!(
        (finding.signals["supported"], finding.signals["unknown"]),
        (2.0, 1.0)
    );
}

#[test]
fn any_cut_of_a_case_is_read_and_marked_within_it() {
    for line in include_str!("cases.txt").lines().step_by(5) {
        for (at, _) in line.char_indices().step_by(7) {
            let (question, answer) = line.split_at(at);
            let length = answer.chars().count();
            assert!(
                find(question, answer)
                    .flags
                    .iter()
                    .all(|flag| flag.span.end <= length)
            );
        }
    }
}
