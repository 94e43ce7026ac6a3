"""Measures ragtrial's request rate against a slow loopback judge, as a share of the ideal."""

import argparse
import tempfile
from pathlib import Path

from judged_rows import ragtrial_command, write_rows
from measure import measure
from mock_judge import MockJudge


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=25_600)
    parser.add_argument("--latency", type=float, default=0.2, help="seconds")
    parser.add_argument("--concurrency", type=int, default=256)
    options = parser.parse_args()
    judge = MockJudge(options.latency)
    with tempfile.TemporaryDirectory() as folder:
        rows, out = Path(folder, "rows.jsonl"), Path(folder, "out")
        write_rows(rows, options.rows)
        usage = measure(ragtrial_command(rows, out, judge.start(), options.concurrency))
    traffic, ideal = judge.traffic, options.concurrency / options.latency
    for span, seconds in [
        ("first request to last reply", traffic.last_reply - traffic.first_request),
        ("the whole command", usage.wall_seconds),
    ]:
        rate = traffic.requests / seconds
        print(f"{span}: {rate:.0f} requests a second, {rate / ideal:.1%} of the ideal {ideal:.0f}")


if __name__ == "__main__":
    main()
