# The field's minimal reproducible benchmark: HotpotQA distractor, top-k 5, temperature 0, the
# generator as its own judge beside a second judge, 3 runs.
#   ragtrial run configs/hotpotqa.yaml --set dataset.path=hotpot_dev_distractor_v1.json
name: hotpotqa
dataset: {format: hotpotqa, split: dev, limit: 100}
retriever: {kind: bm25, top_k: 5}
generator: {model: local/google/flan-t5-base, temperature: 0, max_tokens: 64}
judges: [self, verifier]
metrics: [exact_match, f1, hallucination_rate, faithfulness, recall@5, auroc]
runs: 3
seed: 1
