"""Times a local NLI model in ragtrial and in PyTorch fp32, on the same pairs and cores.

    python scripts/against_pytorch.py ../shared/data/ragtruth

Each sentence of a seeded sample of RAGTruth's answers is paired with the stretch of its source
that shares most words with it. An answer's risk is one minus its sentences' mean entailment, and
AUROC is against the human labels. The pairs are sorted by length, so that PyTorch pads little, and
the two take turns, so that they meet the same noise. Both times include tokenising, and neither
includes loading. Needs Linux, torch, transformers and scikit-learn.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from sklearn.metrics import roc_auc_score
from transformers import AutoModelForSequenceClassification, AutoTokenizer

ROOT = Path(__file__).resolve().parent.parent
# Words in a premise: answers take turns, which gives pairs of about 60 to 300 tokens.
PREMISE_WORDS = (40, 80, 120, 180)
BATCH_SIZES = (1, 4, 8, 16)
PAIRS_IN_A_TURN = 64
GPUS = ("cuda", "metal")
WARM_UP = [("It rains.", "It is wet.")]
LEAST_RATIO = 1.5
LARGEST_AUROC_GAP = 0.005

Pair = tuple[str, str]


@dataclass
class Answer:
    pairs: list[Pair]
    hallucinated: bool


@dataclass
class Timed:
    name: str
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    entailment: dict[Pair, float] = field(default_factory=dict)


def rows(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def terms(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower()))


def best_premise(source: str, sentence: str, size: int) -> str:
    words, wanted = source.split(), terms(sentence)
    starts = range(0, max(1, len(words) - size // 2), size // 2)
    stretches = (" ".join(words[start : start + size]) for start in starts)
    return max(stretches, key=lambda stretch: len(terms(stretch) & wanted))


def sample(folder: Path, split: str, count: int) -> list[Answer]:
    sources = {
        row["source_id"]: row["source_info"]["passages"]
        if row["task_type"] == "QA"
        else str(row["source_info"])
        for row in rows(folder / "source_info.jsonl")
    }
    chosen = [row for row in rows(folder / "response.jsonl") if row["split"] == split]
    random.Random(0).shuffle(chosen)
    answers = []
    for index, row in enumerate(chosen[:count]):
        parts = re.split(r"(?<=[.!?])\s+|\n+", row["response"])
        sentences = [part for part in parts if len(part.split()) > 3] or [row["response"]]
        source, size = sources[row["source_id"]], PREMISE_WORDS[index % len(PREMISE_WORDS)]
        pairs = [(best_premise(source, each, size), each) for each in sentences]
        answers.append(Answer(pairs, bool(row["labels"])))
    return answers


class PyTorch:
    def __init__(self, name: str, device: str) -> None:
        self.tokenizer: Any = AutoTokenizer.from_pretrained(name)
        model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32)
        self.model = model.to(device).eval()
        labels = self.model.config.id2label.items()
        self.label = next(int(i) for i, label in labels if label.lower().startswith("entail"))
        self.batch_size = 1
        self.score(WARM_UP)

    def tokens(self, pair: Pair) -> int:
        return len(self.tokenizer(*pair)["input_ids"])

    def score(self, pairs: list[Pair]) -> list[float]:
        scores: list[float] = []
        with torch.inference_mode():
            for first in range(0, len(pairs), self.batch_size):
                texts = map(list, zip(*pairs[first : first + self.batch_size], strict=True))
                batch = self.tokenizer(*texts, padding=True, return_tensors="pt")
                logits = self.model(**batch.to(self.model.device)).logits
                scores += logits.softmax(-1)[:, self.label].tolist()
        return scores

    def cpu_seconds(self) -> float:
        return time.process_time()

    def choose_batch_size(self, by_length: list[Pair], sizes: list[int]) -> None:
        """Tries each on pairs of middling length, which need as little padding as in the run."""
        count = 2 * max(sizes)
        trial = by_length[max(0, (len(by_length) - count) // 2) :][:count]

        def seconds(size: int) -> float:
            self.batch_size, timed = size, Timed("")
            take_turn(self, trial, timed)
            return timed.seconds

        self.batch_size = min(sizes, key=seconds) if len(sizes) > 1 else sizes[0]


class Ragtrial:
    """The `pairs` example, which keeps its model loaded between turns."""

    def __init__(self, program: Path | None, model: str, way: str) -> None:
        cargo = ["cargo", "run", "--release", "-q", "-p", "ragtrial-local", "--example", "pairs"]
        cargo += ["--features", way, "--"] if way in GPUS else ["--"]
        command = [*([str(program.resolve())] if program else cargo), model, way]
        self.process = subprocess.Popen(
            command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.score(WARM_UP)

    def score(self, pairs: list[Pair]) -> list[float]:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(pairs), file=self.process.stdin, flush=True)
        if not (line := self.process.stdout.readline()):
            raise SystemExit("ragtrial stopped: see its error above")
        return list(json.loads(line)["entailment"])

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def take_turn(scorer: PyTorch | Ragtrial, pairs: list[Pair], timed: Timed) -> None:
    start, cpu_start = time.perf_counter(), scorer.cpu_seconds()
    timed.entailment.update(zip(pairs, scorer.score(pairs), strict=True))
    timed.seconds += time.perf_counter() - start
    timed.cpu_seconds += scorer.cpu_seconds() - cpu_start


def auroc(answers: list[Answer], entailment: dict[Pair, float]) -> float:
    risks = [1 - statistics.fmean(entailment[pair] for pair in each.pairs) for each in answers]
    return float(roc_auc_score([answer.hallucinated for answer in answers], risks))


def compare(answers: list[Answer], reference: Timed, ours: list[Timed]) -> None:
    print("| | Pairs a second | Ratio | CPU seconds | AUROC | Mean difference | Largest |")
    print("|---|---|---|---|---|---|---|")
    for run in [reference, *ours]:
        gaps = [abs(run.entailment[pair] - score) for pair, score in reference.entailment.items()]
        print(
            f"| {run.name} | {len(gaps) / run.seconds:.1f} | {reference.seconds / run.seconds:.2f} "
            f"| {run.cpu_seconds:.0f} | {auroc(answers, run.entailment):.4f} "
            f"| {statistics.fmean(gaps):.4f} | {max(gaps):.4f} |"
        )
    ratio = reference.seconds / ours[0].seconds
    gap = abs(auroc(answers, ours[0].entailment) - auroc(answers, reference.entailment))
    verdict, name = {True: "met", False: "MISSED"}, ours[0].name
    print(f"\n{name}: at least {LEAST_RATIO} times as fast: {verdict[ratio >= LEAST_RATIO]}")
    print(f"{name}: AUROC within {LARGEST_AUROC_GAP}: {verdict[gap <= LARGEST_AUROC_GAP]}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ragtruth", type=Path, help="the folder with response.jsonl")
    parser.add_argument("--answers", type=int, default=100, help="about 7 pairs each")
    parser.add_argument("--split", choices=["test", "train"], default="test")
    parser.add_argument("--model", default="MoritzLaurer/deberta-v3-base-zeroshot-v2.0")
    parser.add_argument("--ways", nargs="+", choices=["int8", "f32", *GPUS], default=["int8"])
    parser.add_argument("--torch-device", default="cpu", help="such as cuda")
    parser.add_argument("--batch-sizes", nargs="+", type=int, default=list(BATCH_SIZES))
    parser.add_argument("--program", type=Path, help="the `pairs` example, if already built")
    options = parser.parse_args()

    answers = sample(options.ragtruth, options.split, options.answers)
    if len({answer.hallucinated for answer in answers}) < 2:
        parser.error("AUROC needs answers with both labels: raise --answers")
    # ragtrial takes every core that it may use, so `taskset` limits both alike.
    cores = len(os.sched_getaffinity(0))
    torch.set_num_threads(cores)
    pytorch = PyTorch(options.model, options.torch_device)
    lengths = {pair: pytorch.tokens(pair) for answer in answers for pair in answer.pairs}
    window = pytorch.model.config.max_position_embeddings
    fitting = [each for each in answers if all(lengths[pair] <= window for pair in each.pairs)]
    pairs = sorted({pair for each in fitting for pair in each.pairs}, key=lambda p: (lengths[p], p))
    print(
        f"{options.model} on {cores} cores: {len(fitting)} answers "
        f"({len(answers) - len(fitting)} left out as too long), {len(pairs)} distinct pairs of "
        f"{lengths[pairs[0]]} to {lengths[pairs[-1]]} tokens "
        f"(mean {statistics.fmean(lengths[pair] for pair in pairs):.0f})\n",
        flush=True,
    )
    ours = [Ragtrial(options.program, options.model, way) for way in options.ways]
    pytorch.choose_batch_size(pairs, options.batch_sizes)
    scorers: list[PyTorch | Ragtrial] = [pytorch, *ours]
    times = [Timed(f"PyTorch fp32, batches of {pytorch.batch_size}")]
    times += [Timed(f"ragtrial {way}") for way in options.ways]
    for first in range(0, len(pairs), PAIRS_IN_A_TURN):
        for scorer, timed in zip(scorers, times, strict=True):
            take_turn(scorer, pairs[first : first + PAIRS_IN_A_TURN], timed)
    for each in ours:
        each.process.communicate()
    compare(fitting, times[0], times[1:])


if __name__ == "__main__":
    main()
