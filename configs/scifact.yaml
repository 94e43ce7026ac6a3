# Three retrievers on BEIR's SciFact, whose nDCG@10 has been published: see docs/retrieval.md.
name: scifact
dataset: {path: beir_scifact, split: test}
models:
  reranker: {provider: local, model: cross-encoder/ms-marco-MiniLM-L6-v2, precision: int8}
retriever: {top_k: 10}
judges: [lexical]
metrics: [ndcg@10, recall@10]
arms:
  bm25: {}
  dense: {retriever: {kind: dense, model: local/sentence-transformers/all-MiniLM-L6-v2}}
  reranked: {retriever: {rerank: {model: reranker, candidates: 100}}}
