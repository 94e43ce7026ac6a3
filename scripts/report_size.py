"""Scores 100,000 rows; prints the report's size, and how soon Chromium shows and searches it.

Run it with target/tools/venv/bin/python, after scripts/install-test-tools.sh.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from measure import RAGTRIAL
from playwright.sync_api import sync_playwright
from scale import row

CHROMIUM = Path(__file__).parent.parent / "target/tools/chromium"
LOADS = 5
LOADED = "performance.getEntriesByType('navigation')[0].loadEventEnd"
SEARCH = """input => {
    const start = performance.now();
    input.value = "harbour workers";
    input.dispatchEvent(new Event("input", { bubbles: true }));
    document.body.offsetHeight;
    return performance.now() - start;
}"""


def print_times(report: Path) -> None:
    loads, searches = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        for _ in range(LOADS):
            page = browser.new_page()
            page.goto(report.as_uri())
            page.wait_for_selector(".sides")
            loads.append(page.evaluate(LOADED))
            searches.append(page.eval_on_selector("#search", SEARCH))
            page.close()
    print(f"{report.stat().st_size / 1e6:.1f} MB")
    print(f"load {statistics.median(loads):.0f} ms, median of {LOADS}")
    print(f"first search {statistics.median(searches):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", type=int, default=100_000)
    count = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        data, out, draw = Path(folder, "rows.jsonl"), Path(folder, "out"), random.Random(1)
        with data.open("w") as file:
            for number in range(count):
                example = row(number, draw)
                columns = {
                    "region": str(example["question"]).split()[3],
                    "length": number * 7919 % 1000,
                }
                file.write(json.dumps(example | columns) + "\n")
        command = [RAGTRIAL, "score", str(data), "--judge", "lexical", "--out", str(out)]
        subprocess.run(command, check=True, capture_output=True)
        print_times(out / "report.html")


if __name__ == "__main__":
    main()
