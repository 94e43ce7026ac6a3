"""How often the diagnosis names the stage in which a fault was planted.

The questions are real, and the generator is scripted. Faults are planted only on questions that the
pipeline answers soundly without them, and one that goes unnoticed counts as a miss.

Usage: python3 scripts/planted_faults/plant.py DATA_FOLDER {dev,test} [--questions N] [--keep DIR]
"""

import argparse
import json
import math
import os
import subprocess
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from cases import CHUNK, FAULTS, SOURCES, TOP_K, Case, documents, read
from generator import Generator

RAGTRIAL = os.environ.get("RAGTRIAL", str(Path(__file__).parents[2] / "target/release/ragtrial"))
CAUSES = [*dict.fromkeys(FAULTS.values()), "unknown", "not noticed"]
# Whether the data has gold quotes, and the diagnosis's mode.
SETTINGS = {
    "gold quotes, replays": (True, "confirm"),
    "gold quotes, no replays": (True, "attribute"),
    "gold answers only, replays": (False, "confirm"),
}

Row = dict[str, Any]


def diagnose(cases: list[Case], folder: Path, quotes: bool, mode: str) -> dict[str, Row]:
    """Runs the pipeline, and returns the rows of its diagnoses by example."""
    (folder / "corpus").mkdir(parents=True)
    rows = []
    for at, case in enumerate(cases):
        padding = " ".join(cases[at - back].paragraph[::-1] for back in range(4))
        for name, text in documents(case, f" {padding} ").items():
            (folder / "corpus" / name).write_text(text, encoding="utf-8")
        row: Row = {"id": case.id, "question": case.question, "references": case.answers}
        if quotes:
            row["gold_evidence"] = [{"document": f"{case.id}.txt", "quote": case.sentence}]
        rows.append(json.dumps(row) + "\n")
    (folder / "questions.jsonl").write_text("".join(rows), encoding="utf-8")
    generator = Generator(cases)
    spec = {
        "dataset": "questions.jsonl",
        "retriever": {"corpus": "corpus", "top_k": TOP_K, "chunker": {"size": CHUNK, "overlap": 0}},
        "models": {"scripted": {"provider": "openai", "model": "m", "base_url": generator.url}},
        "generator": "scripted",
        "judges": ["lexical"],
        "metrics": ["faithfulness", "citation"],
        "diagnosis": mode,
    }
    (folder / "spec.yaml").write_text(json.dumps(spec), encoding="utf-8")
    out = str(folder / "out")
    command = [RAGTRIAL, "run", str(folder / "spec.yaml"), "--out", out]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    generator.shutdown()
    sql = "select example_id, status, cause, confirmed from diagnoses"
    printed = subprocess.check_output([RAGTRIAL, "query", out, sql, "--format", "json"])
    return {row["example_id"]: row for row in json.loads(printed)}


def is_sound(row: Row) -> bool:
    return row["status"] == "ok" and row["cause"] is None


def share(right: int, count: int) -> str:
    """With Wilson's 95% interval."""
    p, pull = right / count, 1.96**2 / count
    centre = (p + pull / 2) / (1 + pull)
    half = 1.96 * math.sqrt((p * (1 - p) + pull / 4) / count) / (1 + pull)
    return f"{right} of {count}, {p:.3f} [{centre - half:.3f}, {centre + half:.3f}]"


def accuracy(table: Counter[tuple[str, str]]) -> str:
    right = sum(table[pair] for pair in FAULTS.items())
    return share(right, sum(n for (fault, _), n in table.items() if fault in FAULTS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sample", choices=["dev", "test"])
    parser.add_argument("--questions", type=int, help="at most this many of each dataset")
    parser.add_argument("--keep", type=Path, help="a new folder for the runs")
    arguments = parser.parse_args()
    tables = {name: {source: Counter[tuple[str, str]]() for source in SOURCES} for name in SETTINGS}
    with tempfile.TemporaryDirectory() as scratch:
        for source, file in SOURCES.items():
            folder = (arguments.keep or Path(scratch)) / source
            cases = read(arguments.data / file, arguments.sample)[: arguments.questions]
            clean = diagnose(cases, folder / "clean", True, "attribute")
            sound = [case for case in cases if is_sound(clean[case.id])]
            print(f"{source}: {len(sound)} of {len(cases)} questions are sound without a fault")
            kinds = [*FAULTS, "none"]
            planted = [replace(c, fault=kinds[at % len(kinds)]) for at, c in enumerate(sound)]
            for number, (name, (quotes, mode)) in enumerate(SETTINGS.items()):
                found = diagnose(planted, folder / str(number), quotes, mode)
                causes = ((c.fault, found[c.id]["cause"] or "not noticed") for c in planted)
                tables[name][source].update(causes)
    for name, by_source in tables.items():
        table = sum(by_source.values(), Counter[tuple[str, str]]())
        print(f"\n{name}: {accuracy(table)}")
        for source, own in by_source.items():
            print(f"  {source}: {accuracy(own)}")
        print(f"\n| Planted | {' | '.join(CAUSES)} |\n|---|{'--:|' * len(CAUSES)}")
        for fault in [*FAULTS, "none"]:
            print(f"| {fault} | {' | '.join(str(table[fault, cause]) for cause in CAUSES)} |")


if __name__ == "__main__":
    main()
