"""The generated parts of docs/leaderboard.md: tables, and sentences that follow from them."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from cells import FLOORS, FUSED, SAMPLING, TIMED, Bench, slug
from estimates import Bootstrap, Estimate, Flags, Floats, best_threshold
from results import COST, Answer, Results
from sets import LabelledSet
from wikibio import auc_pr

JUDGES = ["verifier", "nli", "lexical"]
CASCADES = ["cascade", "cascade, fitted"]
ORDER = [*JUDGES, "factual", "claims", "logic", "fusion", *CASCADES, *FLOORS]
TITLES = {
    "ragtruth": "RAGTruth",
    "faithbench": "FaithBench",
    "halueval": "HaluEval",
    "expertqa": "ExpertQA",
    "uhgeval": "UHGEval",
}
REFERENCE_FLOOR = 0.737
AIMS = {"QA": 0.85, "Summary": 0.77, "Pooled": 0.82}


def markdown(head: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])


def shown(name: str) -> str:
    kind, *variant = name.split(", ")
    return ", ".join([f"`{kind}`", *variant]) + (" (floor)" if name in FLOORS else "")


def listed(names: Iterable[str]) -> str:
    return "; ".join(shown(name).removesuffix(" (floor)") for name in names) or "none"


def compared(gain: Estimate) -> str:
    word = {1: "better", 0: "no clear difference", -1: "worse"}[gain.side_of(0)]
    return f"{gain:+.3f}, {word}"


class Blocks:
    def __init__(self, bench: Bench, sets: dict[str, LabelledSet]) -> None:
        self.bench, self.sets = bench, sets
        self.results = {name: self.read(name, "free", "nli", "verifier") for name in TITLES}
        for name, results in self.results.items():
            # The fusion takes the verifier's finding as it stands, so no call is in its own name.
            fusion, verifier = results.detectors["fusion"], results.detectors["verifier"]
            fusion.tokens, fusion.model_seconds = verifier.tokens, verifier.model_seconds
            fit = self.read(name if sets[name].fit else "ragtruth", "fit")
            for floor in FLOORS:
                ids = fit.scored(fit.answers, floor)
                threshold = best_threshold(fit.risks(floor, ids), fit.labels(ids))
                risks = results.detectors[floor].risks.items()
                results.detectors[floor].flagged = {id_: risk >= threshold for id_, risk in risks}

    def read(self, name: str, *cells: str) -> Results:
        return Results(self.bench.work / f"{name}-{cell}" for cell in cells)

    def all(self) -> dict[str, str]:
        return {name: self.ranking(name) for name in TITLES} | {
            "default": self.default_judge(),
            "spans": self.spans(),
            "citations": self.citations(),
            "wikibio": self.wikibio(),
            "gains": self.gains(),
            "cascades": self.cascades(),
            "speed": self.speed(),
        }

    @cached_property
    def tasks(self) -> dict[str, set[str]]:
        answers = self.results["ragtruth"].answers
        return {
            task: {id_ for id_, answer in answers.items() if answer.columns["task_type"] == task}
            for task in ("QA", "Summary")
        } | {"Pooled": set(answers)}

    def ranking(self, name: str) -> str:
        results = self.results[name]
        views = dict(self.tasks) if name == "ragtruth" else {"All": set(results.answers)}
        sizes = [results.size(ids) for ids in views.values()]
        rows, weak = [["Answers / hallucinated / sources", *sizes, "", "", "", ""]], []
        for detector in ORDER:
            found = results.detectors[detector]
            cells = [f"{results.auroc(detector, ids):.3f}" for ids in views.values()]
            accuracy = self.accuracy(results, detector, found.asked) if found.flagged else ""
            rows.append([shown(detector), *cells, accuracy, *found.cost()])
            weak.append((results.auroc(detector, found.asked).side_of(0.5), detector))
        chance, worse = (
            listed(d for side, d in weak if side == wanted and d != "flag-all")
            for wanted in (0, -1)
        )
        table = markdown(["", *views, "Balanced accuracy", *COST], rows)
        return f"{table}\n\nNo better than chance: {chance}. Worse than chance: {worse}."

    @staticmethod
    def accuracy(results: Results, detector: str, ids: set[str]) -> str:
        bootstrap, flagged, labels = results.verdicts(detector, ids)
        return f"{bootstrap.balanced_accuracy(flagged, labels):.2f}"

    def default_judge(self) -> str:
        results, rows = self.results["ragtruth"], []
        for task, ids in self.tasks.items():
            auroc = results.auroc("verifier", ids)
            gain = results.gain("verifier", "novel-words", ids)
            aim = f"{AIMS[task]}, {'met' if auroc.value >= AIMS[task] else 'not met'}"
            p = "< 0.002" if gain.p < 0.002 else f"{gain.p:.3f}"
            rows.append([task, aim, compared(gain), p, self.accuracy(results, "verifier", ids)])
        head = ["", "Aim", "`verifier` − `novel-words`", "p", "Balanced accuracy"]
        every, risks = sorted(results.answers), results.detectors["verifier"].risks
        filled = np.array([risks.get(id_, 0.0) for id_ in every])
        auroc = results.bootstrap(every).auroc(filled, results.labels(every))
        side = {1: "above", 0: "not clearly above", -1: "below"}[auroc.side_of(REFERENCE_FLOOR)]
        return (
            f"{markdown(head, rows)}\n\nOn all {len(every):,} answers, with a risk of 0 for those "
            f"that it did not score, `verifier` has {auroc:.3f},\n{side} the reference floor of "
            f"{REFERENCE_FLOOR}."
        )

    def spans(self) -> str:
        results, truth, rows = self.results["ragtruth"], self.sets["ragtruth"].spans, []
        for name in [*JUDGES, "logic", "flag-all"]:
            ids, counts = sorted(results.detectors[name].asked), []
            for id_ in ids:
                answer = results.answers[id_]
                ours = characters(answer, results.detectors[name].spans[id_]) | (name == "flag-all")
                theirs = characters(answer, truth[id_])
                counts.append((ours.sum(), theirs.sum(), (ours & theirs).sum()))
            marked, true, both = np.array(counts, dtype=float).T
            ratio = results.bootstrap(ids).ratio
            figures = ratio(both, marked), ratio(both, true), ratio(2 * both, marked + true)
            rows.append([shown(name), f"{len(ids):,}", *(f"{x:.2f}" for x in figures)])
        return markdown(["", "Answers", "Precision", "Recall", "F1"], rows)

    def citations(self) -> str:
        results, rows = self.results["expertqa"], []
        ids = set.intersection(*(set(results.detectors[name].flagged) for name in JUDGES + FLOORS))
        for name in JUDGES + FLOORS:
            bootstrap, flagged, labels = results.verdicts(name, ids)
            figures = [
                bootstrap.kappa(flagged, labels),
                bootstrap.balanced_accuracy(flagged, labels),
                bootstrap.ratio(flagged & labels, labels),
                bootstrap.ratio(flagged & ~labels, ~labels),
            ]
            rows.append([shown(name), *(f"{figure:.2f}" for figure in figures)])
        head = ["", "Cohen's kappa", "Balanced accuracy", "Bad ones rejected", "Good ones rejected"]
        return f"{markdown(head, rows)}\n\nClaims / bad citations / questions: {results.size(ids)}."

    def gains(self) -> str:
        rows, parts = [], ["verifier", "lexical", *FUSED]
        for name, results in self.results.items():
            ids = results.detectors["verifier"].asked
            best = max(parts, key=lambda part: results.auroc(part, ids).value)
            floor = max(FLOORS, key=lambda part: results.auroc(part, ids).value)
            rows.append(
                [
                    TITLES[name],
                    compared(results.gain("verifier", "novel-words", ids)),
                    f"`{floor}`: {compared(results.gain('verifier', floor, ids))}",
                    compared(results.gain("verifier", "nli", ids)),
                    f"`{best}`: {compared(results.gain('fusion', best, ids))}",
                ]
            )
        head = ["`verifier` − `novel-words`", "`verifier` − best floor", "`verifier` − `nli`"]
        return markdown(["", *head, "`fusion` − its best part"], rows)

    def cascades(self) -> str:
        rows = []
        for name, results in self.results.items():
            alone = results.detectors["verifier"]
            for cascade in CASCADES:
                found = results.detectors[cascade]
                tiers = Counter(found.tiers.values())
                order = ["logic", "lexical", "verifier", "needs review"]
                rows.append(
                    [
                        f"{TITLES[name]}, {'fitted' if 'fitted' in cascade else 'default'}",
                        *(f"{tiers[tier] / tiers.total():.0%}" for tier in order),
                        f"{1 - found.tokens / alone.tokens:.0%}",
                        compared(results.gain(cascade, "verifier", alone.asked)),
                    ]
                )
        tiers_head = ["`logic`", "`lexical`", "`verifier`", "Needs review"]
        return markdown(
            ["Set and bands", *tiers_head, "Tokens saved", "AUROC − `verifier`'s"], rows
        )

    def wikibio(self) -> str:
        cells = [*map(slug, SAMPLING), "wikibio-verifier", "wikibio-nli", "wikibio-free"]
        whole = Results(self.bench.work / cell for cell in cells)
        sentences = self.read("wikibio", "floors")
        for name in [*SAMPLING, *JUDGES]:
            sentences.detectors[name] = whole.detectors[name].by_sentence(
                self.sets["wikibio"].spans, is_whole=name.startswith("semantic-entropy")
            )
        rows, chance = [], []
        for name in [*SAMPLING, *JUDGES, *FLOORS]:
            ids = sentences.scored(sentences.answers, name)
            pairs = np.column_stack([sentences.risks(name, ids), sentences.labels(ids)])
            area = percent_auc_pr(sentences.bootstrap(ids), pairs)
            auroc = sentences.auroc(name, ids)
            chance += [name] if auroc.side_of(0.5) < 1 and name != "flag-all" else []
            rows.append(
                [
                    shown(name),
                    sentences.size(ids),
                    f"{area:.1f}" if len(set(pairs[:, 0])) > 10 else "too many ties",
                    f"{100 * pairs[:, 1].mean():.1f}",
                    f"{auroc:.3f}",
                    f"{sentences.gain(name, 'selfcheck, unigram mean', ids):+.3f}",
                    *(sentences if name in FLOORS else whole).detectors[name].cost(),
                ]
            )
        head = ["", "Sentences / inaccurate / biographies", "AUC-PR", "Base rate", "AUROC"]
        table = markdown([*head, "AUROC − unigram mean's", *COST], rows)
        return f"{table}\n\nNo better than chance: {listed(chance)}."

    def speed(self) -> str:
        rows = []
        for name in TIMED:
            times, answers = self.bench.record(f"speed-{name}"), self.read("speed", name).answers
            cpu, rate = 1000 * times["cpu_seconds"] / len(answers), len(answers) / times["seconds"]
            rows.append([shown(name), f"{len(answers):,}", f"{cpu:,.1f}", f"{rate:,.1f}"])
        return markdown(["", "Answers", "CPU ms an answer", "Answers a second"], rows)


def characters(answer: Answer, spans: Iterable[tuple[int, int, float]]) -> Flags:
    marked = np.zeros(answer.length, dtype=bool)
    for start, end, _ in spans:
        marked[start:end] = True
    return marked


def percent_auc_pr(bootstrap: Bootstrap, pairs: Floats) -> Estimate:
    return bootstrap.of(lambda drawn: 100 * auc_pr(pairs[drawn]))
