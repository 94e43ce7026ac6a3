"""How often `logic` flags text that people wrote, or labelled as sound or as hallucinated.

Usage: python3 scripts/logic_false_alarms.py DATA_FOLDER
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import RAGTRIAL


def texts_by_set(data: Path) -> dict[str, list[str]]:
    def read(name: str) -> str:
        return (data / name).read_text(encoding="utf-8")

    answers = [json.loads(line) for line in read("ragtruth/response.jsonl").split("\n") if line]
    train = [answer for answer in answers if answer["split"] == "train"]
    hotpot = json.loads(read("hotpotqa/hotpot_dev_distractor_500.json"))
    paragraphs = ("".join(lines) for row in hotpot for _, lines in row["context"])
    cmrc = json.loads(read("cmrc2018/cmrc2018_dev.json"))
    return {
        "ragtruth": [a["response"] for a in train if not a["labels"]],
        "ragtruth, hallucinated": [a["response"] for a in train if a["labels"]],
        "hotpotqa": list(dict.fromkeys(paragraphs)),
        "cmrc": [part["context"] for article in cmrc["data"] for part in article["paragraphs"]],
    }


def detections(texts: list[str], folder: Path) -> list[dict[str, Any]]:
    rows = ({"id": str(n), "question": "?", "answer": text} for n, text in enumerate(texts))
    path, out = folder / "answers.jsonl", folder / "out"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    arguments = ["score", str(path), "--judge", "none", "--detector", "logic", "--out", str(out)]
    subprocess.run([RAGTRIAL, *arguments], check=True, stdout=subprocess.DEVNULL)
    sql = "select example_id, risk, explanation from detections where risk is not null"
    printed = subprocess.check_output([RAGTRIAL, "query", str(out), sql, "--format", "json"])
    return list(json.loads(printed))


def main() -> None:
    for name, texts in texts_by_set(Path(sys.argv[1])).items():
        with tempfile.TemporaryDirectory() as folder:
            found = detections(texts, Path(folder))
        flagged = [row for row in found if row["risk"] > 0]
        print(f"{name}: {len(flagged)} flagged, {len(found)} scored, {len(texts)} texts")
        for row in flagged:
            print(f"  {row['example_id']}: {row['explanation']}")


if __name__ == "__main__":
    main()
