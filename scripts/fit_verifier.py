"""Fits the weights of the judge `verifier`, and prints the tables of docs/judges.md.

    python scripts/fit_verifier.py ../shared/data

It scores only the "fit" sources of scripts/leaderboard/sets.py, and reads the signals from the
claims table. A second run replays every pair. Build again afterwards: the weights are compiled in.
"""

import argparse
import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent / "leaderboard"))

from cells import Bench
from estimates import Bootstrap, Flags, Floats
from results import Results, table
from sets import LabelledSet, by_sentence, load, shuffled

ROOT = Path(__file__).resolve().parent.parent
WEIGHTS = ROOT / "harness/detect/src/judges/verifier/weights.json"

MODEL = ["doubt"]
EXACT = ["novel_share", "novel_numbers", "novel_names", "scatter"]
SIGNALS = [*MODEL, "altered_copy", *EXACT]
WRONG_FIELD = 2.5
"""Set by hand, as no training row has a record: enough to outweigh a model that mildly agrees."""

RAGTRUTH = ["QA", "Summary"]
SHARES = {"QA": 0.35, "Summary": 0.35, "wikibio": 0.15, "expertqa": 0.1, "halueval": 0.05}
"""Of the loss. Length alone tells HaluEval's answers apart. UHGEval's labels are about truth and
not support, so it is only measured."""
UHGEVAL_SOURCES = 60

PENALTY = 0.003
PRIOR = 1 / 3
"""The share of unsupported claims that the probabilities are calibrated for."""
POWERS = [1, 1.5, 2, 4]
FOLDS = 5


@dataclass(frozen=True)
class Claims:
    """One entry for each claim."""

    sets: Floats
    """The index of its set in `names`."""
    names: list[str]
    answers: list[str]
    sources: list[str]
    labels: Floats
    """NaN where only an answer of several claims is labelled."""
    signals: dict[str, Floats]
    """NaN where the claim asserts nothing or is read in translation."""

    def among(self, names: list[str]) -> Flags:
        return np.isin(self.sets, [self.names.index(name) for name in names])

    def matrix(self, signals: list[str]) -> Floats:
        return np.column_stack([self.signals[name] for name in signals])

    def known(self) -> Flags:
        return np.array(np.isfinite(self.labels + self.matrix(SIGNALS).sum(axis=1)))


def set_of(results: dict[str, Results], name: str, id_: str) -> str:
    return results[name].answers[id_].columns["task_type"] if name == "ragtruth" else name


def read(work: Path, results: dict[str, Results], ragtruth: LabelledSet) -> Claims:
    names = [*SHARES, "uhgeval"]
    sets, answers, sources, labels, signals = [], [], [], [], []
    for name, found in results.items():
        for row in table(work / name, "claims"):
            id_ = row["example_id"]
            answer = found.answers[id_]
            if row["support"] is None:
                raise SystemExit(f"{name}, {id_}: the judge failed")
            if name == "ragtruth":
                # A span may begin with the stop of the sentence before.
                shared = (
                    min(b, row["end"]) - max(a, row["start"]) for a, b, _ in ragtruth.spans[id_]
                )
                labels.append(float(max(shared, default=0) > 2))
            else:
                is_alone = len(found.detectors["verifier"].claims[id_]) == 1
                labels.append(float(answer.label) if is_alone else np.nan)
            sets.append(names.index(set_of(results, name, id_)))
            answers.append(f"{name}/{id_}")
            sources.append(f"{name}/{answer.source}")
            signals.append(json.loads(row["signals"] or "{}"))
    columns = {name: np.array([row.get(name, np.nan) for row in signals]) for name in SIGNALS}
    return Claims(np.array(sets), names, answers, sources, np.array(labels), columns)


def fit(claims: Claims, signals: list[str], rows: Flags) -> tuple[Floats, float]:
    """A logistic regression with no negative weight, and an intercept for each set so that no
    signal is paid for telling sets apart. Returns the weights, and the bias for `PRIOR`."""
    rows = rows & claims.known() & claims.among(list(SHARES))
    x, y = claims.matrix(signals)[rows], claims.labels[rows]
    present, member, counts = np.unique(claims.sets[rows], return_inverse=True, return_counts=True)
    share = (np.array([SHARES[claims.names[at]] for at in present]) / counts)[member]
    share /= share.sum()
    design = np.column_stack([(x - x.mean(axis=0)) / x.std(axis=0), np.eye(len(present))[member]])
    is_signal = np.arange(design.shape[1]) < len(signals)
    beta = np.zeros(design.shape[1])
    # Projected gradient descent, with steps that the loss's greatest curvature allows.
    step = 1 / (np.linalg.eigvalsh(design.T @ (design * share[:, None])).max() / 4 + PENALTY)
    for _ in range(100_000):
        gradient = design.T @ (share * (logistic(design @ beta) - y)) + PENALTY * beta * is_signal
        moved = np.where(is_signal, np.maximum(beta - step * gradient, 0), beta - step * gradient)
        beta, change = moved, np.abs(moved - beta).max()
        if change < 1e-6:
            break
    weights = beta[is_signal] / x.std(axis=0)
    shifts = [
        beta[len(signals) + at] - log_odds(y[member == at].mean())
        for at, index in enumerate(present)
        if claims.names[index] in RAGTRUTH
    ]
    bias = np.mean(shifts or [0]) + log_odds(PRIOR) - x.mean(axis=0) @ weights
    return weights, float(bias)


def logistic(x: Floats) -> Floats:
    return np.array(1 / (1 + np.exp(-x)))


def log_odds(share: float) -> float:
    return float(np.log(share / (1 - share)))


def out_of_fold(claims: Claims, signals: list[str], folds: list[Flags]) -> Floats:
    """Each claim's odds of being unsupported, by weights that were fitted without its fold."""
    odds = np.zeros(len(claims.answers))
    for fold in folds:
        weights, bias = fit(claims, signals, ~fold)
        odds[fold] = np.nan_to_num(np.exp(claims.matrix(signals)[fold] @ weights + bias))
    return odds


def pooled(claims: Claims, values: Floats, power: float) -> dict[str, float]:
    ids, answer = np.unique(claims.answers, return_inverse=True)
    return dict(zip(ids.tolist(), np.bincount(answer, values**power).tolist(), strict=True))


@dataclass(frozen=True)
class Column:
    """The answers of one set that both the judge and the floor scored."""

    ids: list[str]
    labels: Flags
    floor: Floats
    bootstrap: Bootstrap

    def risks(self, risks: dict[str, float]) -> Floats:
        return np.array([risks[id_] for id_ in self.ids])

    def auroc(self, risks: dict[str, float]) -> float:
        return self.bootstrap.auroc(self.risks(risks), self.labels).value


def columns_of(results: dict[str, Results]) -> dict[str, Column]:
    columns = {}
    for name, found in results.items():
        scored = found.scored(found.answers, "verifier", "novel-words")
        for part in [*RAGTRUTH, name] if name == "ragtruth" else [name]:
            ids = [id_ for id_ in scored if part in (name, set_of(results, name, id_))]
            columns[part] = Column(
                [f"{name}/{id_}" for id_ in ids],
                found.labels(ids),
                found.risks("novel-words", ids),
                found.bootstrap(ids),
            )
    return columns


def compare_designs(claims: Claims, columns: dict[str, Column]) -> float:
    """Returns the best power."""
    number = {source: at % FOLDS for at, source in enumerate(shuffled(claims.sources, "folds"))}
    folds = [np.array([number[s] == fold for s in claims.sources]) for fold in range(FOLDS)]
    odds = out_of_fold(claims, SIGNALS, folds)
    power = max(POWERS, key=lambda power: columns["ragtruth"].auroc(pooled(claims, odds, power)))
    designs = {
        name: pooled(claims, out_of_fold(claims, signals, folds), power)
        for name, signals in {"exact checks": EXACT, "model": MODEL, "both": MODEL + EXACT}.items()
    }
    designs |= {f"all signals, power {p}": pooled(claims, odds, p) for p in POWERS}
    designs["all signals, worst claim"] = pooled(claims, odds, 50)
    designs["all signals, expected count"] = pooled(claims, odds / (1 + odds), 1)
    print("\n| Cross-validated AUROC |", " | ".join(columns), "|")
    for name, risks in designs.items():
        print(f"| {name} |", " | ".join(f"{c.auroc(risks):.3f}" for c in columns.values()), "|")

    print("\n| Cross-validated verdicts | Claims | Flagged if marked | Flagged if not |")
    for name in claims.names:
        rows = claims.known() & claims.among([name])
        marked, clean = ((odds > 1)[rows & (claims.labels == y)].mean() for y in (1, 0))
        print(f"| {name} | {rows.sum()} | {marked:.2f} | {clean:.2f} |")
    return power


def leave_sets_out(claims: Claims, columns: dict[str, Column], power: float) -> None:
    print("\n| Left out | Answers | AUROC | Novel words | Difference |")
    for name, column in columns.items():
        fold = claims.among(RAGTRUTH if name == "ragtruth" else [name])
        risks = column.risks(pooled(claims, out_of_fold(claims, SIGNALS, [fold]), power))
        ours, floor = (column.bootstrap.auroc(r, column.labels) for r in (risks, column.floor))
        print(f"| {name} | {len(risks)} | {ours:.2f} | {floor.value:.2f} | {ours - floor:+.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=ROOT / "reports/verifier")
    arguments = parser.parse_args()
    work = arguments.out.resolve()
    bench = Bench(os.environ.get("RAGTRIAL", str(ROOT / "target/release/ragtrial")), work)
    sets = load(arguments.data, work)
    sets["wikibio"] = by_sentence(sets["wikibio"], work / "wikibio-sentences.jsonl")
    results = {}
    for name in ["ragtruth", "wikibio", "expertqa", "halueval", "uhgeval"]:
        sources = sets[name].sources("fit", UHGEVAL_SOURCES if name == "uhgeval" else None)
        scorers = {"judges": ["verifier"], "detectors": ["novel-words"], "metrics": ["risk"]}
        bench.run(name, {"dataset": sets[name].dataset(sources), **scorers})
        results[name] = Results([work / name])

    claims, columns = read(work, results, sets["ragtruth"]), columns_of(results)
    power = compare_designs(claims, columns)
    leave_sets_out(claims, columns, power)

    weights, bias = fit(claims, SIGNALS, claims.known())
    named = {name: round(float(w), 3) for name, w in zip(SIGNALS, weights, strict=True) if w > 0}
    fitted = {
        "same_script": {"bias": round(bias, 3), "weights": named | {"wrong_field": WRONG_FIELD}},
        # No training row is a translation, so the model's own odds stand.
        "translated": {"bias": 0, "weights": {"doubt": 1, "novel_numbers": named["novel_numbers"]}},
        "pooling": {"power": power},
    }
    WEIGHTS.write_text(json.dumps(fitted, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
