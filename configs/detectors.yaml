# Ranks detectors that need no model on the sample's labelled answers, in English and Chinese.
# Add `verifier` to `judges`, and as the cascade's last tier, for one that downloads a small model.
# `ragtrial calibrate configs/detectors.yaml` fits weights and bands: see docs/detectors.md.
name: detectors
dataset: ../datasets/sample/answers.jsonl
judges: [lexical]
detectors:
  - length
  - novel-words
  - flag-all
  - factual
  - logic
  - {kind: fusion, weights: {factual: 0.5, novel-words: 0.3, logic: 0.2}}
  - {kind: cascade, tiers: [logic, {detector: novel-words, band: [0.05, 1]}, lexical]}
metrics: [auroc, hallucination_rate]
seed: 1
