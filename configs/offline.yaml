# The whole sample, English and Chinese, with no model and no network. It takes about a second.
name: offline
dataset: ../datasets/sample/questions.jsonl
retriever: {kind: bm25, top_k: 3}
generator: extractive
judges: [lexical]
runs: 3
seed: 1
