# Real models on the CPU, no API key. The first run downloads about 1.6 GB from Hugging Face.
name: quickstart
dataset:
  path: ../datasets/sample/questions.jsonl
  filter: {language: en} # Flan-T5 does not read Chinese
  limit: 20
retriever: {kind: bm25, top_k: 3}
generator: {model: local/google/flan-t5-base, temperature: 0.7, max_tokens: 64}
judges: [self, nli]
runs: 3
seed: 1
