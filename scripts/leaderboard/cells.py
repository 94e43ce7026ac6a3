"""The runs behind the leaderboard. A cell is one spec and its run folder."""

import json
import resource
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sets import SEED, LabelledSet

FLOORS = ["novel-words", "length", "flag-all"]
FUSED = ["logic", "novel-words"]
CALIBRATION = "calibration.json"
CALIBRATION_SOURCES = 33
ON_THE_VERIFIER: list[Any] = [
    {"kind": "factual", "judge": "verifier"},
    {"kind": "claims", "judge": "verifier"},
    {"kind": "fusion", "calibration": CALIBRATION},
    "cascade",
    {"kind": "cascade", "name": "cascade, fitted", "calibration": CALIBRATION},
]

SETS = ["ragtruth", "faithbench", "halueval", "expertqa", "uhgeval", "wikibio"]

SAMPLING: dict[str, dict[str, Any]] = {
    "selfcheck, nli": {"kind": "selfcheck"},
    "selfcheck, embedding": {"kind": "selfcheck", "variant": "embedding"},
    "selfcheck, unigram mean": {"kind": "selfcheck", "variant": "ngram"},
    "selfcheck, unigram max": {"kind": "selfcheck", "variant": "ngram-max"},
    "semantic-entropy, entailment": {"kind": "semantic-entropy", "samples": 5},
    "semantic-entropy, embedding": {"kind": "semantic-entropy", "variant": "embedding"},
}
"""Nothing in them is fitted, so they read all of WikiBio's biographies."""

TIMED: dict[str, int | None] = {
    "verifier": 12,
    "nli": 12,
    "lexical": None,
    "logic": None,
    "novel-words": None,
    "length": None,
    "flag-all": None,
}
"""On how many of RAGTruth's test sources each is timed. None is all."""


def slug(name: str) -> str:
    return "-".join(name.replace(",", "").split())


def plan(sets: dict[str, LabelledSet]) -> dict[str, dict[str, Any]]:
    """Specs by the name of their cell, in an order in which they can run."""

    def spec(name: str, sources: list[str], judges: list[str], detectors: list[Any]) -> Any:
        verdict = "citation_recall" if name == "expertqa" else "hallucination_rate"
        return {
            "dataset": sets[name].dataset(sources),
            "judges": judges,
            "detectors": detectors,
            "metrics": ["risk", verdict] if judges else ["risk"],
            "seed": SEED,
        }

    train = sets["ragtruth"].sources("fit", CALIBRATION_SOURCES)
    cells = {"calibration": spec("ragtruth", train, ["verifier", "lexical"], FUSED)}
    for name in SETS:
        labelled = sets[name]
        if labelled.fit and name != "wikibio":
            cells[f"{name}-fit"] = spec(name, labelled.fit, [], FLOORS)
        cells[f"{name}-free"] = spec(name, labelled.held_out, ["lexical"], ["logic", *FLOORS])
        cells[f"{name}-nli"] = spec(name, labelled.held_out, ["nli"], [])
        cells[f"{name}-verifier"] = spec(
            name,
            labelled.held_out,
            ["verifier"],
            [] if name == "wikibio" else ON_THE_VERIFIER,
        )
    wikibio = sets["wikibio"]
    biographies = wikibio.sources("held-out") + wikibio.sources("fit")
    cells["wikibio-floors"] = spec("wikibio-sentences", biographies, [], FLOORS)
    for name, detector in SAMPLING.items():
        cells[slug(name)] = spec("wikibio", biographies, [], [{"name": name, **detector}])
    for name, most in TIMED.items():
        sources = sets["ragtruth"].sources("held-out", most)
        cells[f"speed-{name}"] = spec("ragtruth", sources, [], [name])
    return cells


@dataclass(frozen=True)
class Bench:
    command: str
    work: Path

    def record(self, cell: str) -> Any:
        """The spec and the times of a cell's last finished run, or None."""
        path = self.work / f"{cell}.done.json"
        return json.loads(path.read_bytes()) if path.exists() else None

    def is_done(self, cell: str, spec: dict[str, Any]) -> bool:
        record = self.record(cell)
        return record is not None and record["spec"] == spec

    def run(self, cell: str, spec: dict[str, Any]) -> None:
        """Cells share their model calls, but one that is timed makes all of its own."""
        folder, done = self.work / cell, self.work / f"{cell}.done.json"
        done.unlink(missing_ok=True)
        path = self.work / f"{cell}.yaml"
        path.write_text(json.dumps(spec), encoding="utf-8")
        flags = ["--cache", str(self.work / "cache")]
        if cell.startswith("speed-"):
            flags = []
            shutil.rmtree(folder, ignore_errors=True)
        began, used = time.monotonic(), children_cpu_seconds()
        self.call("run", str(path), "--out", str(folder), *flags)
        times = {"seconds": time.monotonic() - began, "cpu_seconds": children_cpu_seconds() - used}
        if cell == "calibration":
            self.call("calibrate", str(folder), "--out", str(self.work / CALIBRATION))
        done.write_text(json.dumps({"spec": spec, **times}), encoding="utf-8")
        print(f"{cell}: {times['seconds']:.0f} s", flush=True)

    def call(self, *arguments: str) -> None:
        if status := subprocess.call([self.command, *arguments], stdout=subprocess.DEVNULL):
            raise SystemExit(f"`ragtrial {' '.join(arguments)}` ended with status {status}")


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
