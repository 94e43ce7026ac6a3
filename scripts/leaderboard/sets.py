"""The labelled sets of the leaderboard, and which of their sources may be fitted on.

The command reads each set as it was published. A source is the command's `group`: all answers to
one question or document. "fit" is RAGTruth's train split and a seeded third of the sources of the
other sets; FaithBench has no such part. The rest is "held-out".

    labelled = load(data, work)["ragtruth"]
    spec = {"dataset": labelled.dataset(labelled.sources("fit")), "judges": ["lexical"]}
"""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

SEED = 1

Part = Literal["fit", "held-out"]
Span = tuple[int, int, bool]
"""Start and end in the answer's code points, and whether that text is hallucinated."""


@dataclass(frozen=True)
class LabelledSet:
    path: Path
    fit: list[str]
    held_out: list[str]
    spans: dict[str, list[Span]] = field(default_factory=dict)
    """By example id: RAGTruth's marked spans, and every sentence of WikiBio."""

    def sources(self, part: Part, most: int | None = None) -> list[str]:
        """In a seeded order, so that a smaller subset lies within a larger one."""
        return shuffled(self.fit if part == "fit" else self.held_out, "subset")[:most]

    def dataset(self, sources: list[str]) -> dict[str, Any]:
        """The `dataset` of a spec that scores the answers of these sources."""
        column = "id" if self.path.parent.name == "wikibio-selfcheck" else "group"
        return {"path": str(self.path.resolve()), "filter": {column: sorted(sources)}}


def load(data: Path, work: Path) -> dict[str, LabelledSet]:
    """`work` gets the one file that is derived, ExpertQA's claims."""
    answers = data / "expertqa/rand_val.jsonl"
    halueval = data / "halueval/qa_one-turn_data.json"
    uhgeval = data / "uhgeval/dataset_uhgeval_concise.jsonl"
    return {
        "ragtruth": ragtruth(data / "ragtruth"),
        "faithbench": faithbench(data / "faithbench/data_for_release"),
        "halueval": in_thirds(halueval, (str(n) for n, _ in enumerate(lines(halueval), 1))),
        "expertqa": expertqa(answers, work / "expertqa-claims.jsonl"),
        "wikibio": wikibio(data / "wikibio-selfcheck/dataset-generated.json"),
        "uhgeval": in_thirds(uhgeval, (str(row["id"]) for row in lines(uhgeval))),
    }


def lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]


def shuffled(sources: Iterable[str], purpose: str) -> list[str]:
    return sorted(set(sources), key=lambda source: fingerprint(f"{SEED} {purpose} {source}"))


def fingerprint(text: str) -> str:
    """The name that the command gives to a source that has no id."""
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:12]


def in_thirds(
    path: Path, sources: Iterable[str], spans: dict[str, list[Span]] | None = None
) -> LabelledSet:
    order = shuffled(sources, "split")
    third = len(order) // 3
    return LabelledSet(path, order[:third], order[third:], spans or {})


def ragtruth(folder: Path) -> LabelledSet:
    rows = lines(folder / "response.jsonl")
    train, test = (
        sorted({str(row["source_id"]) for row in rows if row["split"] == split})
        for split in ("train", "test")
    )
    spans = {
        str(row["id"]): [(span["start"], span["end"], True) for span in row["labels"]]
        for row in rows
    }
    return LabelledSet(folder, train, test, spans)


def faithbench(folder: Path) -> LabelledSet:
    batches = (json.loads(path.read_bytes()) for path in folder.glob("batch_*.json"))
    sources = {fingerprint(row["source"]) for batch in batches for row in batch["samples"]}
    return LabelledSet(folder, [], sorted(sources))


def expertqa(published: Path, claims: Path) -> LabelledSet:
    """One row for each claim that needs a citation, has one with text, and was judged.

    Its passages are those that it cites, and it is hallucinated unless the expert found their
    support complete. A claim that cites nothing would be too easy: it is left out.
    """
    rows = []
    for question in lines(published):
        group = fingerprint(question["question"])
        for system, answer in question["answers"].items():
            for number, claim in enumerate(answer["claims"]):
                passages = cited(claim["evidence"])
                judged = claim["support"] in ("Complete", "Partial", "Incomplete")
                if passages and judged and claim["worthiness"] != "No":
                    rows.append(
                        {
                            "id": f"{group}/{system}/{number}",
                            "group": group,
                            "question": question["question"],
                            "contexts": passages,
                            "answer": claim["claim_string"],
                            "hallucinated": claim["support"] != "Complete",
                        }
                    )
    claims.parent.mkdir(parents=True, exist_ok=True)
    claims.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return in_thirds(claims, (row["group"] for row in rows))


def cited(evidence: list[str]) -> list[dict[str, str]]:
    """Evidence is `[n] URL`, and then the source's text where that was kept."""
    texts: dict[str, list[str]] = {}
    for entry in evidence:
        if found := re.fullmatch(r"\[(\d+)\][^\n]*\n(.+)", entry.strip(), re.DOTALL):
            texts.setdefault(found[1], []).append(found[2].strip())
    return [{"id": id_, "text": "\n\n".join(dict.fromkeys(parts))} for id_, parts in texts.items()]


def wikibio(path: Path) -> LabelledSet:
    spans = {str(row["wiki_bio_test_idx"]): sentences(row) for row in json.loads(path.read_bytes())}
    return in_thirds(path, spans, spans)


def sentences(row: dict[str, Any]) -> list[Span]:
    """Finds a biography's sentences, however they are spaced. A minor inaccuracy counts."""
    offsets = [at for at, letter in enumerate(row["main_passage"]) if not letter.isspace()]
    visible, end, spans = "".join(row["main_passage"].split()), 0, []
    for sentence, label in zip(row["main_sentences"], row["annotation"], strict=True):
        letters = "".join(sentence.split())
        start = visible.index(letters, end)
        end = start + len(letters)
        spans.append((offsets[start], offsets[end - 1] + 1, label != "accurate"))
    return spans


def by_sentence(biographies: LabelledSet, path: Path) -> LabelledSet:
    """WikiBio with a row for each sentence, for the floors, which score only whole answers."""
    with path.open("w", encoding="utf-8") as file:
        for row in json.loads(biographies.path.read_bytes()):
            group = str(row["wiki_bio_test_idx"])
            for number, (start, end, label) in enumerate(biographies.spans[group]):
                sentence = {
                    "id": f"{group}/{number}",
                    "group": group,
                    "question": "",
                    "contexts": [row["wiki_bio_text"]],
                    "answer": row["main_passage"][start:end],
                    "hallucinated": label,
                }
                print(json.dumps(sentence), file=file)
    return LabelledSet(path, biographies.fit, biographies.held_out)
