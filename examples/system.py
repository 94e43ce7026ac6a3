"""A tiny RAG system for `system: {command: ...}`: a JSON request in, a JSON reply out, per line."""

import json
import re
import sys
from pathlib import Path


def terms(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+|[\u4e00-\u9fff]", text.lower()))


corpus = [json.loads(line) for line in Path(sys.argv[1]).read_text("utf-8").splitlines()]
for line in sys.stdin:
    asked = terms(json.loads(line)["question"])
    passages = sorted(corpus, key=lambda passage: -len(asked & terms(passage["text"])))[:3]
    sentences = re.split(r"(?<=\. )|(?<=。)", passages[0]["text"])
    best = max(sentences, key=lambda sentence: len(asked & terms(sentence)))
    # Only replies go to stdout. Print anything else to stderr.
    print(json.dumps({"answer": f"{best.strip()} [1]", "contexts": passages}), flush=True)
