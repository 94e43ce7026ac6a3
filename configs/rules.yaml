# Answers against your own facts and rules, with no model and no network.
# The companies and drugs are fictional, and the data is model-written and model-labelled.
name: rules
dataset: ../datasets/rules/answers.jsonl
judges: [lexical]
detectors:
  - {kind: knowledge-base, path: ../datasets/rules/facts.csv}
  - kind: logic
    rules:
      - {about: [Dolvexin, 多维辛], max: 600 mg per day, severity: critical}
      - {about: [Dolvexin, 多维辛], not_with: [Marotil, 马洛替]}
