"""What the run folders say about each answer."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq
from estimates import Bootstrap, Estimate, Flags, Floats
from sets import Span
from wikibio import risk_of

Marks = list[tuple[int, int, float]]
"""Start and end in code points, and a risk."""


@dataclass(frozen=True)
class Answer:
    source: str
    label: bool
    length: int
    columns: dict[str, str]


@dataclass
class Detector:
    """All by example id."""

    asked: set[str] = field(default_factory=set)
    failed: set[str] = field(default_factory=set)
    risks: dict[str, float] = field(default_factory=dict)
    flagged: dict[str, bool] = field(default_factory=dict)
    spans: dict[str, Marks] = field(default_factory=lambda: defaultdict(list))
    claims: dict[str, Marks] = field(default_factory=lambda: defaultdict(list))
    tiers: dict[str, str] = field(default_factory=dict)
    tokens: int = 0
    model_seconds: float = 0.0

    def cost(self) -> list[str]:
        """Counts, and the means over the answers that it was given."""
        answers, failed = len(self.asked), len(self.failed)
        return [
            f"{len(self.risks):,} / {answers - len(self.risks) - failed} / {failed}",
            f"{self.tokens / answers:,.0f}",
            f"{self.model_seconds / answers:.2f}" if self.tokens else "0",
        ]

    def by_sentence(self, sentences: dict[str, list[Span]], is_whole: bool) -> "Detector":
        """With ids `ANSWER/NUMBER`. `is_whole` gives each sentence the risk of its answer."""
        risks = {
            f"{id_}/{number}": risk
            if is_whole
            else risk_of(start, end, self.claims[id_] or self.spans[id_])
            for id_, risk in self.risks.items()
            for number, (start, end, _) in enumerate(sentences[id_])
        }
        return Detector(asked=set(risks), risks=risks)


COST = ["Scored / not applicable / failed", "Tokens", "Model seconds"]


class Results:
    """The cells of one set, together."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self.answers: dict[str, Answer] = {}
        self.detectors: dict[str, Detector] = {}
        for folder in folders:
            self.read(folder)

    def read(self, folder: Path) -> None:
        for row in table(folder, "trials"):
            id_, columns = row["example_id"], json.loads(row["columns"] or "{}")
            self.answers[id_] = Answer(
                row["group"] or id_, row["label"], len(row["answer"]), columns
            )
        found: dict[str, Detector] = defaultdict(Detector)
        for row in table(folder, "scores"):
            id_, value = row["example_id"], row["value"]
            if row["metric"] == "risk":
                found[row["judge"]].asked.add(id_)
                if row["status"] == "failed":
                    found[row["judge"]].failed.add(id_)
                elif value is not None:
                    found[row["judge"]].risks[id_] = value
            elif row["metric"] == "hallucination_rate" and value is not None:
                found[row["judge"]].flagged[id_] = value > 0
            elif row["metric"] == "citation_recall" and value is not None:
                found[row["judge"]].flagged[id_] = value < 1
        for row in table(folder, "spans"):
            found[row["judge"]].spans[row["example_id"]].append(
                (row["start"], row["end"], row["risk"])
            )
        for row in table(folder, "claims"):
            if row["support"] is not None:
                mark = (row["start"], row["end"], 1 - row["support"])
                found[row["judge"]].claims[row["example_id"]].append(mark)
        for row in table(folder, "detections"):
            if row["tier"]:
                found[row["detector"]].tiers[row["example_id"]] = row["tier"]
        # A cascade's calls are under `CASCADE: TIER`. One that is made twice is paid for once.
        calls = {
            (row["judge"].split(": ")[0], row["key"]): row
            for row in table(folder, "calls")
            if row["judge"]
        }
        for (name, _), row in calls.items():
            found[name].tokens += row["input_tokens"]
            found[name].model_seconds += row["latency_ms"] / 1000
        # A later cell may have the same detector as a fusion's part, with its risks alone.
        self.detectors = {**found, **self.detectors}

    def scored(self, ids: Iterable[str], *names: str) -> list[str]:
        return sorted(set(ids).intersection(*(self.detectors[name].risks for name in names)))

    def labels(self, ids: list[str]) -> Flags:
        return np.array([self.answers[id_].label for id_ in ids], dtype=bool)

    def risks(self, name: str, ids: list[str]) -> Floats:
        return np.array([self.detectors[name].risks[id_] for id_ in ids])

    def bootstrap(self, ids: list[str]) -> Bootstrap:
        return Bootstrap([self.answers[id_].source for id_ in ids])

    def auroc(self, name: str, ids: Iterable[str]) -> Estimate:
        scored = self.scored(ids, name)
        return self.bootstrap(scored).auroc(self.risks(name, scored), self.labels(scored))

    def gain(self, name: str, over: str, ids: Iterable[str]) -> Estimate:
        """In AUROC, on the answers that both scored."""
        both = self.scored(ids, name, over)
        return self.auroc(name, both) - self.auroc(over, both)

    def verdicts(self, name: str, ids: Iterable[str]) -> tuple[Bootstrap, Flags, Flags]:
        """What it flagged and what people did."""
        flagged = self.detectors[name].flagged
        decided = sorted(flagged.keys() & set(ids))
        ours = np.array([flagged[id_] for id_ in decided], dtype=bool)
        return self.bootstrap(decided), ours, self.labels(decided)

    def size(self, ids: Iterable[str]) -> str:
        answers = [self.answers[id_] for id_ in ids]
        sources, bad = {answer.source for answer in answers}, sum(a.label for a in answers)
        return f"{len(answers):,} / {bad:,} / {len(sources)}"


def table(folder: Path, name: str) -> list[dict[str, Any]]:
    path = folder / f"{name}.parquet"
    return list(pq.read_table(path).to_pylist()) if path.exists() else []
