"""Scores the same rows for faithfulness with ragtrial and RAGAS, against one loopback judge.

RAGAS is installed into target/tools/ragas the first time. ragtrial's figures include its call log,
tables and report. Each figure is the median of the repeats, in which the two tools take turns.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from judged_rows import ragtrial_command, write_rows
from measure import measure
from mock_judge import MockJudge, Traffic

SCRIPTS = Path(__file__).parent
# The next langchain-community breaks the import of RAGAS.
PACKAGES = ["ragas==0.4.3", "langchain-community==0.4.1"]
CONCURRENCY = 16


def ragas_python() -> str:
    folder = SCRIPTS.parent / "target/tools/ragas"
    python = str(folder / "bin/python")
    if not folder.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *PACKAGES], check=True)
    return python


def figures(command: list[str], judge: MockJudge, rows: int) -> dict[str, float]:
    judge.traffic = Traffic()
    usage = measure(command, {"RAGAS_DO_NOT_TRACK": "true"})
    result = json.loads(usage.output)
    if isinstance(result, dict):
        result = next(r["mean"] for r in result["summary"] if r["metric"] == "faithfulness")
    return {
        "Faithfulness": result,
        "CPU ms a row": usage.cpu_seconds * 1e3 / rows,
        "Peak memory, MB": usage.peak_megabytes,
        "Requests a row": judge.traffic.requests / rows,
        "Prompt characters a row": judge.traffic.prompt_characters / rows,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    judge = MockJudge()
    url, ours, theirs = judge.start(), [], []
    ragas = [ragas_python(), str(SCRIPTS / "ragas_faithfulness.py")]
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder, "rows.jsonl")
        write_rows(rows, options.rows)
        for repeat in range(options.repeats):
            command = ragtrial_command(rows, Path(folder, str(repeat)), url, CONCURRENCY)
            ours.append(figures(command, judge, options.rows))
            theirs.append(figures([*ragas, str(rows), url, str(CONCURRENCY)], judge, options.rows))
    print("| | ragtrial | RAGAS | RAGAS / ragtrial |\n|---|---|---|---|")
    for name in ours[0]:
        we, they = (statistics.median(run[name] for run in runs) for runs in (ours, theirs))
        print(f"| {name} | {we:.4g} | {they:.5g} | {they / we:.1f} |")


if __name__ == "__main__":
    main()
