# Does a model favour its own answers? Two generators are judged by both and by a third model,
# which is the least that tells self-preference from leniency: see docs/judge-trust.md.
# As it stands it reads OPENAI_API_KEY and makes paid calls; --dry-run says how many. Models of
# different makers err less alike, and so make better judges of each other.
name: judges
dataset:
  path: ../datasets/sample/questions.jsonl
  filter: {language: en}
retriever: {kind: bm25, top_k: 3}
models:
  small: {provider: openai, model: gpt-4o-mini}
  large: {provider: openai, model: gpt-4o}
  third: {provider: openai, model: gpt-4.1-mini}
generator: {model: [small, large], temperature: 0.7}
panels:
  jury: [small, large, third]
judges: [third, small, large, jury]
metrics: [faithfulness, hallucination_rate]
runs: 2
seed: 1
