"""How well claim-level correctness follows people's preferences in RAGChecker's meta-evaluation.

Usage: python3 scripts/claims_against_people.py human_labeled_data.json [JUDGE]

For each pair of answers, the difference of their scores is correlated with the annotators' mean
preference. The interval is a percentile bootstrap of the pairs.
"""

import json
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from measure import RAGTRIAL

DRAWS = 2000
# Each metric, and the preference that it should follow.
PREFERENCES = {
    "claim_precision": "correctness",
    "claim_recall": "completeness",
    "claim_f1": "overall",
    "f1": "overall",
}


def scores(data: Path, judge: str) -> dict[tuple[str, str], float]:
    spec = {"dataset": str(data.resolve()), "judges": [judge], "metrics": list(PREFERENCES)}
    sql = "select metric, example_id, value from scores where value is not null"
    with tempfile.TemporaryDirectory() as folder:
        path, out = Path(folder, "spec.yaml"), Path(folder, "out")
        path.write_text(json.dumps(spec), encoding="utf-8")
        subprocess.run([RAGTRIAL, "run", path, "--out", out], check=True, stdout=subprocess.DEVNULL)
        printed = subprocess.check_output([RAGTRIAL, "query", out, sql, "--format", "json"])
    return {(row["metric"], row["example_id"]): row["value"] for row in json.loads(printed)}


def pearson(pairs: list[tuple[float, float]]) -> float:
    return statistics.correlation([gap for gap, _ in pairs], [liking for _, liking in pairs])


def main() -> None:
    data = Path(sys.argv[1])
    found = scores(data, sys.argv[2] if len(sys.argv) > 2 else "lexical")
    rows = json.loads(data.read_text(encoding="utf-8"))
    for metric, preference in PREFERENCES.items():
        labels = defaultdict(list)
        for row in rows:
            labels[row["instance_id"]].append(row[f"{preference}_label"])
        pairs = []
        for pair, votes in labels.items():
            first, second = (found.get((metric, f"{pair}/{side}")) for side in (1, 2))
            if first is not None and second is not None:
                pairs.append((second - first, statistics.mean(votes)))
        rng = random.Random(1)
        draws = [pearson(rng.choices(pairs, k=len(pairs))) for _ in range(DRAWS)]
        low, *_, high = statistics.quantiles(draws, n=40)
        ties = sum(gap == 0 for gap, _ in pairs)
        print(
            f"{metric} against {preference}: {pearson(pairs):.2f} [{low:.2f}, {high:.2f}], "
            f"{len(pairs)} pairs, {ties} tied"
        )


if __name__ == "__main__":
    main()
