"""The rows of the endpoint benchmarks, and the ragtrial command that judges them."""

import json
import random
from pathlib import Path

from measure import RAGTRIAL

VOCABULARY = (
    "the of and in to with for from by river council bridge harbour winter market village "
    "engineer school museum railway farmers opened carried built closed repaired funded crossed "
    "northern ancient public narrow stone timber grain cargo workers records season district"
)
WORDS = VOCABULARY.split()


def sentence(draw: random.Random, words: int) -> str:
    return " ".join(draw.choices(WORDS, k=words)).capitalize() + "."


def write_rows(path: Path, count: int) -> None:
    """A question, 5 passages of 100 words and a 3-sentence answer. Faithfulness is 5/6."""
    draw = random.Random(1)
    with path.open("w") as file:
        for number in range(count):
            passages = [[sentence(draw, 20) for _ in range(5)] for _ in range(5)]
            last = sentence(draw, 20) if number % 2 else passages[4][1]
            row = {
                "user_input": "What about " + sentence(draw, 8).lower().replace(".", "?"),
                "retrieved_contexts": [" ".join(passage) for passage in passages],
                "response": " ".join([passages[0][0], passages[2][3], last]),
            }
            file.write(json.dumps(row) + "\n")


def ragtrial_command(rows: Path, out: Path, base_url: str, concurrency: int) -> list[str]:
    settings = [
        f"models.mock={{provider: openai, model: mock, base_url: '{base_url}'}}",
        "metrics=[faithfulness]",
        f"concurrency={concurrency}",
    ]
    command = [RAGTRIAL, "score", str(rows), "--judge", "mock", "--out", str(out), "--json"]
    return command + [part for setting in settings for part in ("--set", setting)]
