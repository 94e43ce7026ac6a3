# The known fixes, one at a time, against plain BM25 on HotpotQA's distractor setting.
#   ragtrial run configs/hotpotqa-fixes.yaml --set dataset.path=hotpot_dev_distractor_v1.json
name: hotpotqa-fixes
dataset: {format: hotpotqa, split: dev, sample: 100}
models:
  embedder: local/sentence-transformers/all-MiniLM-L6-v2
  reranker: local/cross-encoder/ms-marco-MiniLM-L6-v2
retriever: {kind: bm25, top_k: 3}
generator: {model: local/google/flan-t5-small, max_tokens: 32, keep_truncated: true}
judges: [lexical]
metrics: [f1, faithfulness, answer_rate, recall@10]
seed: 1
concurrency: 1 # so that no call's latency holds another's
arms:
  baseline: {}
  top-5: {retriever: {top_k: 5}}
  hybrid: {retriever: {kind: hybrid, model: embedder}}
  reranked: {retriever: {rerank: {model: reranker, candidates: 10}}}
  communities: {retriever: {kind: communities}}
  # Each question rests on two passages.
  corrective: {mitigation: {kind: corrective, reranker: reranker, enough: 2}}
  self-reflective: {mitigation: {kind: self-reflective, critic: self, rounds: 1}}
  forward-looking: {mitigation: {kind: forward-looking, rounds: 1}}
  refusal: {refusal: 0.5}
  after-answer: {after_answer: {action: by-risk, judge: self}}
