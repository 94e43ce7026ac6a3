# Four chunkers at two sizes, on a folder of text, Markdown, HTML and PDF files. It needs no model.
name: chunkers
dataset: ../datasets/handbook/questions.jsonl
retriever:
  corpus: ../datasets/handbook/documents
  chunker: {kind: [recursive, heading, clause, code], size: [120, 500]}
  top_k: 3
judges: [lexical]
metrics: [recall@1, recall@3, ndcg@3]
