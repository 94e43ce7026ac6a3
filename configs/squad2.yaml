# Refusal quality: about half of SQuAD 2.0's questions have no answer in their paragraph.
#   ragtrial run configs/squad2.yaml --set dataset.path=dev-v2.0.json
name: squad2
dataset: {format: squad, split: dev, sample: 200}
generator: {model: local/google/flan-t5-base, temperature: 0, max_tokens: 64}
metrics: [exact_match, f1, answer_rate, refusal]
seed: 1
