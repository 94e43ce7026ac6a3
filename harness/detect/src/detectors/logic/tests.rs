use super::*;

/// Model-written. Each line is the check that must fire, or `sound`, then a question and an answer.
const CASES: &str = include_str!("cases.txt");

fn logic() -> Logic {
    let rules = serde_json::json!([
        {"about": ["paracetamol", "acetaminophen", "对乙酰氨基酚"], "max": "4 g per day", "severity": "critical"},
        {"about": ["warfarin", "华法林"], "not_with": ["aspirin", "阿司匹林"]},
        {"about": ["discount", "折扣"], "max": "20%", "severity": "low"},
        {"about": ["notice"], "min": "30 days"},
    ]);
    let rules = serde_json::from_value(rules).unwrap();
    Logic::new(&LogicSpec {
        rules,
        ..LogicSpec::default()
    })
    .unwrap()
}

#[test]
fn each_fault_is_found_by_its_check_and_sound_text_passes() {
    let (logic, mut wrong) = (logic(), Vec::new());
    for line in CASES.lines().filter(|line| !line.is_empty()) {
        let (expected, rest) = line.split_once(" | ").unwrap();
        let (question, answer) = rest.split_once(" | ").unwrap_or(("", rest));
        let found = finding(logic.faults(question, &answer.replace("\\n", "\n")));
        let fired = found
            .signals
            .get(expected)
            .is_some_and(|count| *count > 0.0);
        if !(fired || expected == "sound" && found.flags.is_empty()) {
            wrong.push(format!("{line} => {}", found.explanation.unwrap()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_fault_is_marked_in_code_points_and_explained() {
    let found = finding(logic().faults("", "总数如下。12 + 30 = 45。"));
    assert_eq!(found.flags[0].span, 5..17);
    assert!(found.explanation.unwrap().contains("gives 42, not 45"));
}

#[test]
fn the_risk_is_that_of_the_most_severe_fault() {
    let risk = |answer| finding(logic().faults("", answer)).risk.value();
    assert_eq!(risk("It is a fine day."), Some(0.0));
    assert_eq!(risk("The discount is 30%."), Some(0.3));
    assert_eq!(
        risk("The discount is 30%. Take 6 g of paracetamol a day."),
        Some(1.0)
    );
}

#[test]
fn a_rule_that_cannot_be_applied_is_refused() {
    for (rule, cause) in [
        (r#"{"about": ["x"]}"#, "forbids nothing"),
        (r#"{"about": [], "max": "4 g"}"#, "`about` is empty"),
        (
            r#"{"about": ["x"], "max": "a lot"}"#,
            "cannot read the limit",
        ),
    ] {
        let error = compiled(&[serde_json::from_str(rule).unwrap()])
            .err()
            .unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn any_splice_of_two_cases_is_read_and_marked_within_it() {
    let (logic, lines) = (logic(), Vec::from_iter(CASES.lines()));
    for (number, pair) in lines.windows(2).enumerate() {
        let cut = |line: &str| line.floor_char_boundary(number * 7 % (line.len() + 1));
        let answer = format!("{}{}", &pair[0][..cut(pair[0])], &pair[1][cut(pair[1])..]);
        let length = answer.chars().count();
        assert!(
            logic
                .faults("", &answer)
                .iter()
                .all(|fault| fault.span.end <= length)
        );
    }
}
