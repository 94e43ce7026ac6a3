//! The manifest of a made-up experiment.

use ragtrial_core::manifest::*;

pub fn arm(name: &str, top_k: usize) -> ArmFacts {
    let model = ModelFacts {
        name: "local/example/writer-small".into(),
        endpoint: None,
        sha256: Some("5d41402abc4b2a76b9719d911017c592".into()),
        precision: None,
    };
    let prompt = |name: &str, text: &str| PromptFacts {
        name: name.into(),
        sha256: "9f86d081884c7d659a2feaa0c55ad015".into(),
        text: text.into(),
    };
    let judge = |name: &str, method: &str| JudgeFacts {
        name: name.into(),
        method: method.into(),
        version: 1,
        ..JudgeFacts::default()
    };
    let metrics = "exact_match f1 answer_rate faithfulness hallucination_rate citation_precision \
        refusal_precision refusal_recall refusal_f1 over_refusal mrr risk auroc";
    let metrics = format!("{metrics} recall@{top_k}");
    ArmFacts {
        name: name.into(),
        runs: 3,
        seed: 1,
        dataset: DatasetFacts {
            name: "questions.jsonl".into(),
            format: "native".into(),
            split: Some("dev".into()),
            examples: 40,
            examples_available: 90,
            files: [("questions.jsonl".into(), "2c26b46b68ffc68f".into())].into(),
            ..DatasetFacts::default()
        },
        retriever: Some(RetrieverFacts {
            method: "bm25 (k1 0.9, b 0.4)".into(),
            source: "corpus.jsonl, 120 passages".into(),
            source_sha256: Some("fcde2b2edba56bf4".into()),
            top_k: Some(top_k),
            ..RetrieverFacts::default()
        }),
        generator: Some(GeneratorFacts {
            name: "writer".into(),
            model: Some(model.clone()),
            temperature: Some(0.7),
            prompt: Some(prompt("answer", "{{ passages }}\n\nQ: {{ question }}")),
            citations_attached: true,
        }),
        system: None,
        detectors: Vec::new(),
        extractor: None,
        judges: vec![
            JudgeFacts {
                models: vec![model],
                prompt: Some(prompt("yes-no", "{{ evidence }}\nIs it so? {{ claim }}")),
                is_self: true,
                ..judge("self", "probability of yes against no")
            },
            judge("lexical", "word overlap, with exact checks of numbers"),
        ],
        metrics: metrics.split(' ').map(|m| m.parse().unwrap()).collect(),
        unavailable: vec![Unavailable {
            metrics: vec!["ndcg@5".into()],
            reason: "the passages have no grades".into(),
        }],
        labels: Some(LabelSource::Gold),
        notes: vec!["Two passages were longer than the judge's window and were split.".into()],
        ..ArmFacts::default()
    }
}
