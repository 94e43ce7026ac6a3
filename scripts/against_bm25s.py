"""Times BM25 queries in ragtrial and in bm25s, on the test queries of a BEIR folder.

    python scripts/against_bm25s.py ../shared/data/beir-scifact

Both use one thread, Lucene's formula with k1 0.9 and b 0.4, stop words and stemming, and keep ten
passages. They take turns, so that they meet the same noise. A query's time includes tokenising.
bm25s gets all queries in one call, on its default backend, and on numba's too where that is
installed. Exits with 1 if ragtrial is slower than either. Needs bm25s and PyStemmer.
"""

import argparse
import csv
import importlib.util
import json
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bm25s
import Stemmer

ROOT = Path(__file__).resolve().parent.parent
TOP_K = 10

Rows = list[dict[str, str]]
# Searches every query once, and gives the seconds and each query's passage ids.
Search = Callable[[], tuple[float, list[list[str]]]]


def read_rows(path: Path) -> Rows:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_grades(path: Path) -> dict[str, dict[str, int]]:
    grades: dict[str, dict[str, int]] = {}
    with path.open(encoding="utf-8") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            grades.setdefault(row["query-id"], {})[row["corpus-id"]] = int(row["score"])
    return grades


def ndcg(ids: list[str], grades: dict[str, int]) -> float:
    def gain(ranked: list[int]) -> float:
        return sum(grade / math.log2(at + 2) for at, grade in enumerate(ranked[:TOP_K]))

    return gain([grades.get(one, 0) for one in ids]) / gain(sorted(grades.values(), reverse=True))


def index_ragtrial(corpus: Rows, queries: list[str], program: Path | None) -> tuple[float, Search]:
    cargo = ["cargo", "run", "--release", "-q", "-p", "ragtrial-pipeline", "--example", "bm25"]
    command = [str(program.resolve())] if program else cargo
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True)

    def ask(request: object) -> Any:
        assert process.stdin and process.stdout
        print(json.dumps(request), file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())

    def search() -> tuple[float, list[list[str]]]:
        reply = ask(None)
        return reply["seconds"], reply["ids"]

    passages = [{"id": row["_id"], "title": row["title"], "text": row["text"]} for row in corpus]
    return ask({"passages": passages, "queries": queries})["seconds"], search


def index_bm25s(corpus: Rows, queries: list[str], backend: str) -> tuple[float, Search]:
    stemmer = Stemmer.Stemmer("english")

    def tokenize(texts: list[str]) -> Any:
        return bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, show_progress=False)

    def search() -> tuple[float, list[list[str]]]:
        start = time.perf_counter()
        found, _ = index.retrieve(tokenize(queries), k=TOP_K, show_progress=False)
        seconds = time.perf_counter() - start
        return seconds, [[corpus[at]["_id"] for at in row] for row in found]

    start = time.perf_counter()
    index = bm25s.BM25(method="lucene", k1=0.9, b=0.4, backend=backend)
    index.index(tokenize([f"{row['title']}: {row['text']}" for row in corpus]), show_progress=False)
    return time.perf_counter() - start, search


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--turns", type=int, default=15)
    parser.add_argument("--program", type=Path, help="the `bm25` example, if already built")
    arguments = parser.parse_args()
    corpus = read_rows(arguments.folder / "corpus.jsonl")
    grades = read_grades(arguments.folder / "qrels" / "test.tsv")
    asked = [row for row in read_rows(arguments.folder / "queries.jsonl") if row["_id"] in grades]
    queries = [row["text"] for row in asked]

    engines = {"ragtrial": index_ragtrial(corpus, queries, arguments.program)}
    for backend in filter(importlib.util.find_spec, ["numpy", "numba"]):
        engines[f"bm25s {bm25s.__version__} ({backend})"] = index_bm25s(corpus, queries, backend)
    # This first turn is not timed: numba compiles in it.
    rankings = {name: search()[1] for name, (_, search) in engines.items()}
    rates: dict[str, list[float]] = {name: [] for name in engines}
    for _ in range(arguments.turns):
        for name, (_, search) in engines.items():
            rates[name].append(len(queries) / search()[0])

    print(f"{len(corpus)} passages, {len(queries)} queries, {arguments.turns} turns")
    medians = {name: statistics.median(rate) for name, rate in rates.items()}
    for name, (indexing, _) in engines.items():
        pairs = zip(rankings[name], asked, strict=True)
        quality = statistics.mean(ndcg(ids, grades[row["_id"]]) for ids, row in pairs)
        print(
            f"{name:24} median {medians[name]:6.0f} queries/s "
            f"({min(rates[name]):.0f} to {max(rates[name]):.0f}), "
            f"index {indexing:.2f} s, nDCG@10 {quality:.4f}"
        )
    return int(medians["ragtrial"] < max(medians.values()))


if __name__ == "__main__":
    sys.exit(main())
