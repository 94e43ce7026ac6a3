"""Runs the leaderboard's cells with the command, and writes the tables of docs/leaderboard.md.

DATA holds the public sets in the folders that sets.py names. Finished cells are skipped, and one
that was stopped goes on from its call log. RAGTRIAL names another copy of the command.
"""

import argparse
import fnmatch
import os
import re
from pathlib import Path

from blocks import Blocks
from cells import Bench, plan
from sets import by_sentence, load

ROOT = Path(__file__).resolve().parents[2]


def fill(page: Path, blocks: dict[str, str]) -> None:
    text = page.read_text(encoding="utf-8")
    for name, block in blocks.items():
        found = re.search(f"<!-- {name} -->\n(.*?)<!-- end -->", text, re.DOTALL)
        if not found:
            raise SystemExit(f"{page} lacks the lines <!-- {name} --> and <!-- end -->")
        text = f"{text[: found.start(1)]}{block}\n{text[found.end(1) :]}"
    page.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cells", nargs="*", help="run only these, finished or not: 'speed-*'")
    parser.add_argument("--out", type=Path, default=ROOT / "reports/leaderboard")
    arguments = parser.parse_args()

    work = arguments.out.resolve()
    bench = Bench(os.environ.get("RAGTRIAL", str(ROOT / "target/release/ragtrial")), work)
    sets = load(arguments.data, work)
    sets["wikibio-sentences"] = by_sentence(sets["wikibio"], work / "wikibio-sentences.jsonl")
    cells = plan(sets)
    chosen = [] if arguments.cells else [c for c in cells if not bench.is_done(c, cells[c])]
    for pattern in arguments.cells:
        if not fnmatch.filter(cells, pattern):
            parser.error(f"no cell is called {pattern}; there are {', '.join(cells)}")
        chosen += fnmatch.filter(cells, pattern)
    for cell in chosen:
        bench.run(cell, cells[cell])
    if left := [cell for cell, spec in cells.items() if not bench.is_done(cell, spec)]:
        print(f"The tables wait for {len(left)} more cells, from {left[0]}.")
    else:
        fill(ROOT / "docs/leaderboard.md", Blocks(bench, sets).all())


if __name__ == "__main__":
    main()
