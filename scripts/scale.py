"""Scores 100,000 and 1,000,000 rows with the lexical judge; prints time and peak memory.

Each row has its own id, question, two passages, a two-sentence answer with citations, a reference
answer and a label, so every stage of the report has work to do.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

from measure import RAGTRIAL, measure

PLACES = ["Ardent", "Belmoor", "Corvale", "Dunwick", "Eastmere", "Farrow", "Glenholt", "Harlow"]
WORKS = ["bridge", "library", "harbour", "railway", "museum", "tunnel", "reservoir", "theatre"]


def row(number: int, draw: random.Random) -> dict[str, object]:
    name = f"the {draw.choice(PLACES)} {draw.choice(WORKS)} of district {number}"
    year, workers = draw.randrange(1800, 2020), draw.randrange(20, 9000)
    wrong = draw.random() < 0.25
    return {
        "id": f"q{number}",
        "question": f"When did {name} open?",
        "contexts": [
            f"After long delays {name} opened in {year}. The council paid for it with a loan.",
            f"Building it took {workers} workers. Most of them came from nearby villages.",
        ],
        "answer": f"It opened in {year + wrong} [1]. Building it took {workers} workers [2].",
        "references": [str(year)],
        "relevant_ids": ["1"],
        "hallucinated": wrong != (draw.random() < 0.1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[100_000, 1_000_000])
    first_seconds = None
    print("| Rows | Seconds | Times the first | CPU seconds | Peak memory, MB |")
    print("|---|---|---|---|---|")
    for count in parser.parse_args().rows:
        with tempfile.TemporaryDirectory() as folder:
            data, draw = Path(folder, "rows.jsonl"), random.Random(1)
            with data.open("w") as file:
                file.writelines(json.dumps(row(number, draw)) + "\n" for number in range(count))
            out = str(Path(folder, "out"))
            usage = measure([RAGTRIAL, "score", str(data), "--judge", "lexical", "--out", out])
        first_seconds = first_seconds or usage.wall_seconds
        print(
            f"| {count:,} | {usage.wall_seconds:.1f} | {usage.wall_seconds / first_seconds:.1f} "
            f"| {usage.cpu_seconds:.1f} | {usage.peak_megabytes:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
