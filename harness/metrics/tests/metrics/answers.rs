use ragtrial_core::{AnswerScoring, Example, Reason, Score, Trial};
use ragtrial_metrics::{Setting, wrong_against_gold};

use crate::{answered, assert_close, scored};

/// No gold answers make the question unanswerable.
fn trial(answer: &str, golds: &[&str]) -> Trial {
    let example = Example {
        references: golds.iter().map(|&gold| gold.into()).collect(),
        answerable: Some(!golds.is_empty()),
        ..Example::default()
    };
    answered(example, answer)
}

/// Each row is an answer, its gold answers, its exact match and its F1.
#[track_caller]
fn scores(answer_scoring: AnswerScoring, rows: &[(&str, &[&str], u8, f64)]) {
    let setting = Setting {
        answer_scoring,
        ..Setting::default()
    };
    for &(answer, golds, exact, f1) in rows {
        let trial = trial(answer, golds);
        assert_close(scored("exact_match", &trial, setting), exact.into(), answer);
        assert_close(scored("f1", &trial, setting), f1, answer);
    }
}

#[test]
fn squad_deletes_ascii_punctuation_and_whole_articles() {
    scores(
        AnswerScoring::Squad,
        &[
            ("The  Eiffel Tower!", &["eiffel tower"], 1, 1.0),
            ("well-known", &["wellknown"], 1, 1.0),
            ("well-known", &["well known"], 0, 0.0),
            ("3.5", &["35"], 1, 1.0),
            ("“Paris”", &["Paris"], 0, 0.0),
            ("1914–1918", &["1914-1918"], 0, 0.0),
            ("theatre", &["atre"], 0, 0.0),
            ("“the end”", &["“ end”"], 1, 1.0),
            ("ÉCOLE", &["école"], 1, 1.0),
        ],
    );
}

#[test]
fn squad_counts_words_as_bags_and_takes_the_best_gold() {
    scores(
        AnswerScoring::Squad,
        &[
            ("red red blue", &["red green"], 0, 0.4),
            ("red red blue", &["red red"], 0, 0.8),
            ("blue red", &["red blue"], 0, 1.0),
            ("red blue", &["green", "red", "red blue sky"], 0, 0.8),
            ("yes it is", &["yes"], 0, 0.5),
        ],
    );
}

#[test]
fn a_refusal_is_squads_empty_prediction() {
    scores(
        AnswerScoring::Squad,
        &[
            ("", &[], 1, 1.0),
            ("I don't know.", &[], 1, 1.0),
            ("Paris", &[], 0, 0.0),
            ("I don't know.", &["know how"], 0, 0.0),
            // A gold answer that normalises to nothing is dropped.
            ("", &["the", "Paris"], 0, 0.0),
            ("", &["the"], 1, 1.0),
            ("Unknown", &["unknown"], 1, 1.0),
        ],
    );
}

#[test]
fn citation_marks_are_removed_first() {
    scores(
        AnswerScoring::ByLanguage,
        &[
            ("1987 [1][2].", &["1987"], 1, 1.0),
            ("1987 [doc_b]", &["1987"], 1, 1.0),
            ("武汉【1】。", &["武汉"], 1, 1.0),
            ("[1]", &["[1]"], 1, 1.0),
        ],
    );
}

#[test]
fn triviaqa_splits_words_at_punctuation() {
    scores(
        AnswerScoring::Triviaqa,
        &[
            ("Jean-Paul", &["jean paul"], 1, 1.0),
            ("O’Neill", &["O'Neill"], 1, 1.0),
            ("US", &["U.S."], 0, 0.0),
            ("the_red_sea", &["Nile", "Red"], 0, 2.0 / 3.0),
        ],
    );
}

#[test]
fn hotpotqa_gives_a_yes_or_a_no_no_partial_credit() {
    scores(
        AnswerScoring::Hotpotqa,
        &[
            ("Yes.", &["yes"], 1, 1.0),
            ("yes it is", &["yes"], 0, 0.0),
            ("no", &["No Doubt"], 0, 0.0),
            ("Ana Roy", &["Roy"], 0, 2.0 / 3.0),
            ("the", &["The The"], 1, 0.0),
        ],
    );
}

#[test]
fn cmrc_overlap_is_the_longest_common_run() {
    scores(
        AnswerScoring::Cmrc,
        &[
            ("长江大桥", &["武汉长江大桥"], 0, 0.8),
            // A bag would share four characters, and a subsequence three.
            ("大桥长江", &["长江大桥"], 0, 0.5),
            ("甲乙丁丙", &["甲乙丙"], 0, 4.0 / 7.0),
            ("1987年", &["1987年3月", "1988"], 0, 2.0 / 3.0),
            ("GPU 集群", &["gpu集群"], 0, 1.0),
            ("3.5米", &["35米"], 0, 0.5),
            ("北京", &["武汉"], 0, 0.0),
        ],
    );
}

#[test]
fn cmrc_deletes_only_its_own_list_of_marks() {
    scores(
        AnswerScoring::Cmrc,
        &[
            ("《三体》。", &["三体"], 1, 1.0),
            ("唐·李维", &["唐-李维"], 1, 1.0),
            ("三体…", &["三体"], 0, 0.8),
            ("三体(书)", &["三体书"], 0, 0.5),
            ("the 三体", &["三体"], 0, 0.8),
        ],
    );
}

#[test]
fn other_data_is_scored_by_its_language() {
    scores(
        AnswerScoring::ByLanguage,
        &[
            ("长江大桥", &["武汉长江大桥"], 0, 0.8),
            ("the bridge", &["Bridge"], 1, 1.0),
        ],
    );
}

#[test]
fn without_gold_answers_there_is_no_f1() {
    let score = scored(
        "f1",
        &answered(Example::default(), "Paris"),
        Setting::default(),
    );
    assert_eq!(score, Score::NotApplicable(Reason::NoReferences));
}

#[test]
fn an_answer_is_wrong_unless_it_holds_a_gold_answer_or_half_matches_one() {
    let rows: [(&str, &[&str], _); 8] = [
        (
            "The bridge was opened in 1987 by the king.",
            &["1987"],
            Some(false),
        ),
        ("The bridge was opened in 19870.", &["1987"], Some(true)),
        ("Ana Roy", &["Ana Lee"], Some(false)),
        ("Yes, there is no doubt of it.", &["no"], Some(true)),
        ("这座大桥位于湖北省武汉市。", &["武汉"], Some(false)),
        ("Paris", &[], Some(true)),
        ("I don't know.", &[], None),
        ("I don't know.", &["1987"], None),
    ];
    for (answer, golds, wrong) in rows {
        assert_eq!(
            wrong_against_gold(&trial(answer, golds), &Setting::default()),
            wrong,
            "{answer}"
        );
    }
}
