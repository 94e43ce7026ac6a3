use super::*;

fn load(text: &str, settings: &[&str]) -> Result<Experiment> {
    let (source, document) = Source::parse(Path::new("/specs/x.yaml"), text.to_owned())?;
    let settings: Vec<String> = settings.iter().map(|setting| setting.to_string()).collect();
    Experiment::build(source, document, &settings, "x")
}

fn arm_names(text: &str) -> Vec<String> {
    load(text, &[])
        .unwrap()
        .arms
        .into_iter()
        .map(|arm| arm.name)
        .collect()
}

/// The message and the help.
fn refusal(text: &str, settings: &[&str]) -> String {
    let error = load(text, settings).unwrap_err();
    format!("{error} | {}", error.help().unwrap_or_default())
}

#[test]
fn a_spec_without_lists_has_one_arm_named_default() {
    assert_eq!(
        arm_names("dataset: d.jsonl\njudges: [nli, lexical]"),
        ["default"]
    );
    assert_eq!(
        arm_names("dataset: d.jsonl\nretriever: {top_k: [5]}"),
        ["default"]
    );
}

#[test]
fn lists_cross_into_arms_named_by_their_sorted_pairs() {
    let text = "dataset: d\nretriever: {top_k: [2, 5]}\ngenerator: [extractive, openai/m]";
    let expected = [
        "generator=extractive,retriever.top_k=2",
        "generator=openai/m,retriever.top_k=2",
        "generator=extractive,retriever.top_k=5",
        "generator=openai/m,retriever.top_k=5",
    ];
    assert_eq!(arm_names(text), expected);
}

#[test]
fn a_list_of_maps_is_named_by_what_differs() {
    let text = "dataset: d\nretriever:\n- {kind: bm25, top_k: [1, 2]}\n- {kind: bm25, top_k: 9}";
    assert_eq!(
        arm_names(text),
        [
            "retriever.top_k=1",
            "retriever.top_k=2",
            "retriever.top_k=9"
        ]
    );
}

#[test]
fn a_wrong_key_gets_its_line_and_the_likely_one() {
    for (key, ours) in [
        ("llm", "generator"),
        ("judge", "judges"),
        ("metric", "metrics"),
    ] {
        assert_eq!(
            refusal(&format!("# about\ndataset: d\n{key}:\n  - x"), &[]),
            format!("/specs/x.yaml, line 3: unknown key `{key}` | did you mean `{ours}`?")
        );
    }
    assert_eq!(
        refusal("dataset: d\nretriever:\n  kind: bm25\n  topk: 3", &[]),
        "/specs/x.yaml, line 4: unknown key `topk` | did you mean `top_k`?"
    );
    assert!(refusal("dataset: d\ntop_k: 3", &[]).ends_with("did you mean `retriever.top_k`?"));
}

#[test]
fn a_wrong_value_gets_its_line_and_the_likely_one() {
    let cases = [
        (
            "judges:\n- nli\n- lexcial",
            "line 4: unknown judge `lexcial` | did you mean `lexical`?",
        ),
        (
            "retriever: bm52",
            "line 2: unknown retriever.kind `bm52` | did you mean `bm25`?",
        ),
        (
            "metrics:\n- f1\n- recal@5",
            "line 4: unknown metric `recal@5` | did you mean `recall@5`?",
        ),
        (
            "generator: opnai/m",
            "line 2: unknown generator `opnai/m` | did you mean `openai/m`?",
        ),
        (
            "generator: google/flan-t5-base",
            "did you mean `local/google/flan-t5-base`?",
        ),
        (
            "runs: 0",
            "line 2: `runs` must be a whole number from 1 to 1000, not 0",
        ),
        (
            "retriever:\n  top_k:\n  - 2\n  - many",
            "line 5: `retriever.top_k` must be a whole number",
        ),
        (
            "retriever: {top_k: []}",
            "line 2: `retriever.top_k` is an empty list",
        ),
        (
            "judges: [self]",
            "line 2: the judge `self` is the generator's model, and there is none",
        ),
        ("seed: [1, 1]", "two arms are the same"),
        (
            "runs: 1\nruns: 2",
            "line 3: not valid YAML: duplicate key `runs`",
        ),
        (
            "retriever:\n  top_k: [1, -1, 0.5, true, ~]\n  kind: bm25\n  top_k: 2",
            "line 5: not valid YAML: retriever: duplicate key `top_k`",
        ),
        (
            "judges:\n- model: a\n- model: b\n  'model': c",
            "line 5: not valid YAML: judges[1]: duplicate key `model`",
        ),
    ];
    for (text, expected) in cases {
        let message = refusal(&format!("dataset: d\n{text}"), &[]);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_key_written_into_a_spec_is_not_echoed() {
    let text = "dataset: d\nmodels:\n  m: {provider: openai, model: x, api_key: sk-secret}";
    let message = refusal(text, &[]);
    assert!(
        message.contains("api_key_env") && !message.contains("sk-secret"),
        "{message}"
    );
}

#[test]
fn a_missing_path_says_how_to_give_it() {
    assert_eq!(
        refusal("dataset: {format: squad}", &[]),
        "/specs/x.yaml, line 1: `dataset.path` is missing | \
         add it to the spec, or pass --set dataset.path=..."
    );
}

#[test]
fn a_setting_reaches_into_short_forms_and_lists() {
    let text = "dataset: d.jsonl\ngenerator: [openai/a, openai/b]";
    let experiment = load(text, &["dataset.limit=7", "generator.temperature=0.5"]).unwrap();
    for arm in experiment.arms {
        assert_eq!(arm.spec.dataset.limit, Some(7));
        assert_eq!(arm.spec.generator.unwrap().temperature, 0.5);
    }
}

#[test]
fn a_wrong_setting_is_blamed_on_the_setting() {
    assert!(refusal("dataset: d", &["rnus=3"]).starts_with("--set rnus: unknown key"));
    assert!(refusal("dataset: d", &["llm.model=x"]).starts_with("--set llm.model: unknown key"));
    assert!(refusal("dataset: d", &["runs"]).contains("not KEY=VALUE"));
}

#[test]
fn a_path_is_relative_to_the_spec_unless_a_setting_gave_it() {
    let path = |settings| {
        load("dataset: d.jsonl", settings)
            .unwrap()
            .arms
            .remove(0)
            .spec
            .dataset
            .path
    };
    assert_eq!(path(&["dataset.limit=1"]), Path::new("/specs/d.jsonl"));
    assert_eq!(
        path(&["dataset.path=e.jsonl"]),
        std::env::current_dir().unwrap().join("e.jsonl")
    );
}

#[test]
fn the_resolved_spec_makes_the_same_arms() {
    let text = "dataset: d\nretriever: {top_k: [2, 5]}\ngenerator: [extractive, openai/m]";
    let first = load(text, &["runs=3"]).unwrap();
    let second = load(&first.resolved, &[]).unwrap();
    let specs = |e: &Experiment| {
        e.arms
            .iter()
            .map(|arm| arm.spec.clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(specs(&first), specs(&second));
    assert_eq!(arm_names(text), arm_names(&first.resolved));
}

#[test]
fn deep_brackets_are_refused_before_they_are_parsed() {
    let deep = "[{".repeat(50_000);
    let said = refusal(&format!("dataset: d\nseed: {deep}"), &[]);
    assert!(said.contains("128 brackets are open at line 2"), "{said}");
    assert!(refusal("dataset: d", &[&format!("seed={deep}")]).contains("128 brackets"));
}

#[test]
fn an_alias_bomb_and_a_huge_cross_product_are_refused() {
    let mut bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n".to_owned();
    for level in 1..12 {
        let below = vec![format!("*a{}", level - 1); 9].join(", ");
        bomb += &format!("a{level}: &a{level} [{below}]\n");
    }
    assert!(refusal(&bomb, &[]).contains("repetition limit"));
    let many = format!("{:?}", Vec::from_iter(1..=20));
    assert!(refusal(&format!("dataset: d\nseed: {many}\nruns: {many}"), &[]).contains("256 arms"));
}

const NAMED: &str = "dataset: d\nretriever: {corpus: c, top_k: 3}\narms:\n  plain: {}\n  \
    wide: {retriever: {top_k: [5, 9]}}\n  bare: {retriever: null}";

#[test]
fn a_named_arm_changes_only_its_own_keys_and_the_resolved_spec_makes_the_same_arms() {
    let experiment = load(NAMED, &["retriever.b=0.5"]).unwrap();
    let found = experiment.arms.iter().map(|arm| {
        let retriever = arm.spec.retriever.as_ref();
        (arm.name.as_str(), retriever.map(|r| (r.top_k, r.b)))
    });
    let expected = [
        ("plain", Some((3, 0.5))),
        ("wide,retriever.top_k=5", Some((5, 0.5))),
        ("wide,retriever.top_k=9", Some((9, 0.5))),
        ("bare", None),
    ];
    assert_eq!(Vec::from_iter(found), expected);
    let again = load(&experiment.resolved, &[]).unwrap();
    assert_eq!(
        format!("{:?}", again.arms),
        format!("{:?}", experiment.arms)
    );
}

#[test]
fn a_mistake_in_a_named_arm_is_reported_at_its_line() {
    for (entry, saying) in [
        ("{retriever: {top_k: 0}}", "from 1 up"),
        ("{budget: 3}", "for the whole experiment"),
        ("7", "a map of keys"),
    ] {
        let found = refusal(&format!("{NAMED}\n  odd: {entry}"), &[]);
        assert!(
            found.contains("line 7") && found.contains(saying),
            "{found}"
        );
    }
}
