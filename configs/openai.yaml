# The quick start against an OpenAI-compatible endpoint. As it stands it reads OPENAI_API_KEY and
# makes paid calls to OpenAI. For a server of your own, which gets no key unless you name one:
#   --set models.writer.base_url=http://127.0.0.1:8000/v1 --set models.writer.model=NAME
name: openai
dataset:
  path: ../datasets/sample/questions.jsonl
  filter: {language: en}
  limit: 20
retriever: {kind: bm25, top_k: 3}
models:
  writer: {provider: openai, model: gpt-4o-mini}
generator: {model: writer, temperature: 0.7}
judges: [self, verifier]
runs: 3
seed: 1
