# A program of your own as retriever and generator. See docs/systems.md, which also covers HTTP.
name: system
dataset: ../datasets/sample/questions.jsonl
system:
  command: python3 ../examples/system.py ../datasets/sample/corpus.jsonl
  version: 1 # change it when the program changes, or the same run folder reuses its replies
judges: [lexical]
