"""Measures how much faster several Ray workers are than one, against a slow loopback judge."""

import argparse
import tempfile
import time
from pathlib import Path

import ragtrial
import ray
from judged_rows import write_rows
from mock_judge import MockJudge


def seconds(rows: Path, out: Path, settings: dict[str, object], workers: int) -> float:
    """The whole call, on a running cluster of that many workers, with the merge and the report."""
    ray.init("local", num_cpus=workers, include_dashboard=False, log_to_driver=False)
    try:
        began = time.perf_counter()
        executor = ragtrial.Ray(workers)
        ragtrial.score(rows, judges="mock", set=settings, out=out, executor=executor)
        return time.perf_counter() - began
    finally:
        ray.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3200)
    parser.add_argument("--latency", type=float, default=0.5, help="seconds")
    parser.add_argument("--concurrency", type=int, default=16, help="of each worker")
    parser.add_argument("--workers", type=int, default=4)
    options = parser.parse_args()
    judge = MockJudge(options.latency)
    settings = {
        "models.mock": {"provider": "openai", "model": "mock", "base_url": judge.start()},
        "metrics": ["faithfulness"],
        "concurrency": options.concurrency,
    }
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder, "rows.jsonl")
        write_rows(rows, options.rows)
        one = seconds(rows, Path(folder, "one"), settings, 1)
        many = seconds(rows, Path(folder, "many"), settings, options.workers)
    print(f"1 worker: {one:.1f} s, {options.workers} workers: {many:.1f} s, {one / many:.2f} times")
    print(f"{judge.traffic.requests} requests for twice {options.rows} rows")


if __name__ == "__main__":
    main()
