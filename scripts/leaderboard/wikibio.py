"""Runs `selfcheck` on WikiBio and gives its sentence-level AUC-PR, as the SelfCheckGPT paper does.

DATASET is the JSON file of biographies. RAGTRIAL names another copy of the command.
"""

import argparse
import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import sets
from cells import Bench
from estimates import Bootstrap, Estimate, Floats

ROOT = Path(__file__).resolve().parents[2]
UNFLAGGED = -1.0
"""A sentence in which a detector found no claim ranks as its least risky."""

Mark = tuple[int, int, float]
"""Start and end in code points, and a risk."""


@dataclass(frozen=True)
class SentenceScore:
    auc_pr: Estimate
    base_rate: float
    sentences: int
    unflagged: int
    passages: int
    unscored_passages: int

    def __str__(self) -> str:
        return (
            f"AUC-PR {self.auc_pr:.1%}, base rate {self.base_rate:.1%}; "
            f"{self.sentences} sentences ({self.unflagged} without a claim) "
            f"in {self.passages} passages ({self.unscored_passages} more not scored)"
        )


def risk_of(start: int, end: int, flags: list[Mark]) -> float:
    """The mean risk of the flags that overlap a sentence, weighted by their overlap."""
    weights = [max(0, min(end, stop) - max(start, begin)) for begin, stop, _ in flags]
    risks = [risk for *_, risk in flags]
    return float(np.average(risks, weights=weights)) if any(weights) else UNFLAGGED


def auc_pr(rows: Floats) -> float:
    """The trapezoid area under the precision-recall curve of (risk, label) rows."""
    risks, labels = rows[np.argsort(-rows[:, 0])].T
    if not labels.any():
        return float("nan")
    last_of_tie = np.append(np.flatnonzero(np.diff(risks)), len(risks) - 1)
    found = np.cumsum(labels)[last_of_tie]
    precision, recall = np.append(1, found / (last_of_tie + 1)), np.append(0, found / found[-1])
    return float(np.sum(np.diff(recall) * (precision[1:] + precision[:-1]) / 2))


def sentence_score(run: Path, detector: str, labelled: sets.LabelledSet) -> SentenceScore:
    """Of a run with one arm, with a 95% interval from resampling passages."""
    flags: dict[str, list[Mark]] = defaultdict(list)
    for row in pq.read_table(run / "spans.parquet").to_pylist():
        if row["judge"] == detector:
            flags[row["example_id"]].append((row["start"], row["end"], row["risk"]))
    detections = pq.read_table(run / "detections.parquet").to_pylist()
    own = [row for row in detections if row["detector"] == detector]
    scored = [row["example_id"] for row in own if row["risk"] is not None]
    if not scored:
        raise SystemExit(f"{detector} scored no passage in {run}")
    sentences = [(id_, *span) for id_ in scored for span in labelled.spans[id_]]
    rows = np.array([(risk_of(start, end, flags[id_]), bad) for id_, start, end, bad in sentences])
    return SentenceScore(
        auc_pr=Bootstrap([id_ for id_, *_ in sentences]).of(lambda drawn: auc_pr(rows[drawn])),
        base_rate=float(rows[:, 1].mean()),
        sentences=len(rows),
        unflagged=int((rows[:, 0] == UNFLAGGED).sum()),
        passages=len(scored),
        unscored_passages=len(own) - len(scored),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("variants", nargs="+", help="ngram, ngram-max, nli, embedding or overlap")
    parser.add_argument("--passages", type=int, help="the size of a seeded subset; all without it")
    parser.add_argument("--out", type=Path, default=ROOT / "reports/leaderboard")
    arguments = parser.parse_args()
    if arguments.passages is not None and arguments.passages < 2:
        parser.error("an interval needs at least 2 --passages")

    labelled = sets.wikibio(arguments.dataset)
    passages = (labelled.sources("held-out") + labelled.sources("fit"))[: arguments.passages]
    work = arguments.out.resolve()
    work.mkdir(parents=True, exist_ok=True)
    bench = Bench(os.environ.get("RAGTRIAL", str(ROOT / "target/release/ragtrial")), work)
    for variant in arguments.variants:
        cell = f"wikibio-{variant}-{len(passages)}"
        spec = {
            "dataset": {"path": str(labelled.path.resolve()), "filter": {"id": passages}},
            "judges": [],
            "detectors": [{"kind": "selfcheck", "variant": variant}],
            "metrics": ["risk"],
        }
        bench.run(cell, spec)
        print(f"{variant}: {sentence_score(work / cell, 'selfcheck', labelled)}")


if __name__ == "__main__":
    main()
