"""Loads `ragtrial serve` on loopback with RAGTruth's test answers, beside a run on the same ones.

The audit log is on and the cache is off. The client shares the machine's cores. Needs Linux.
"""

import argparse
import asyncio
import itertools
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import RAGTRIAL, measure

TIERS = {"rules": "logic", "cascade": "cascade", "model": "verifier"}
MOST_CONNECTIONS = 900
Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


def answers(folder: Path) -> list[dict[str, Any]]:
    """In a seeded order."""

    def lines(name: str) -> list[Any]:
        return [json.loads(line) for line in (folder / name).read_bytes().splitlines()]

    sources = {row["source_id"]: row["source_info"] for row in lines("source_info.jsonl")}
    rows = []
    for row in lines("response.jsonl"):
        source = sources[row["source_id"]]
        is_qa = isinstance(source, dict)
        prompt = source["question"] if is_qa else ""
        context = source["passages"].strip().split("\n\n") if is_qa else [source]
        if row["split"] == "test":
            rows.append({"prompt": prompt, "context": context, "response": row["response"]})
    random.Random(1).shuffle(rows)
    return rows


def message(row: dict[str, Any]) -> bytes:
    body = json.dumps(row).encode()
    head = "POST /detect HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


@dataclass(frozen=True)
class Reply:
    status: int
    milliseconds: float


class Client:
    def __init__(self, port: int) -> None:
        self.port = port
        self.idle: list[Connection] = []
        self.replies: list[Reply] = []

    async def send(self, request: bytes) -> None:
        began = time.perf_counter()
        reader, writer = (
            self.idle.pop() if self.idle else await asyncio.open_connection("127.0.0.1", self.port)
        )
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(head.split(b"content-length: ")[1].split(b"\r")[0]))
        self.replies.append(Reply(int(head[9:12]), 1e3 * (time.perf_counter() - began)))
        self.idle.append((reader, writer))

    async def in_turns(self, requests: Iterator[bytes], clients: int) -> None:
        """Each client sends its next request when it has its reply."""

        async def one() -> None:
            for request in requests:
                await self.send(request)

        await asyncio.gather(*(one() for _ in range(clients)))

    async def at_rate(self, requests: Iterable[bytes], rate: float) -> int:
        """Does not wait for replies. Returns how many it had no connection left for."""
        began, unsent = time.perf_counter(), 0
        waiting: set[asyncio.Task[None]] = set()
        async with asyncio.TaskGroup() as group:
            for number, request in enumerate(requests):
                await asyncio.sleep(max(0, began + number / rate - time.perf_counter()))
                if len(waiting) >= MOST_CONNECTIONS:
                    unsent += 1
                    continue
                task = group.create_task(self.send(request))
                waiting.add(task)
                task.add_done_callback(waiting.discard)
        return unsent

    def take(self) -> str:
        """The count and latency of each status since this was last asked."""
        replies, self.replies, parts = self.replies, [], []
        for status in sorted({reply.status for reply in replies}):
            times = sorted(reply.milliseconds for reply in replies if reply.status == status)
            p50, p99 = statistics.median(times), times[int(0.99 * len(times))]
            parts.append(f"{len(times)} of status {status}, P50 {p50:.1f} ms, P99 {p99:.1f} ms")
        return "; ".join(parts)


def megabytes(process: int) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) / 1e3


def offline_rate(rows: list[dict[str, Any]], detector: str, work: Path) -> float:
    """Answers a second, without the start-up that a run on one short answer shows."""

    def seconds(name: str, rows: list[dict[str, Any]]) -> float:
        data, spec = work / f"{name}.jsonl", work / f"{name}.yaml"
        data.write_text("".join(json.dumps(row) + "\n" for row in rows))
        keys = {"dataset": str(data), "judges": [], "detectors": [detector], "metrics": ["risk"]}
        spec.write_text(json.dumps(keys))
        return measure([RAGTRIAL, "run", str(spec), "--out", str(work / name)]).wall_seconds

    short = [{"prompt": "When?", "context": ["It opened in 1962."], "response": "It opened late."}]
    seconds("download", short)
    return len(rows) / (seconds("all", rows) - seconds("short", short))


async def load(port: int, process: int, rows: list[Any], options: argparse.Namespace) -> float:
    """Returns the requests a second that it sustains."""
    client, messages = Client(port), [message(row) for row in rows]
    await client.in_turns(iter(messages[:10]), 1)
    print(f"  one client: {client.take()}")

    began = time.perf_counter()
    again = itertools.takewhile(
        lambda _: time.perf_counter() < began + 15, itertools.cycle(messages)
    )
    await client.in_turns(itertools.chain(messages, again), options.clients)
    capacity = sum(r.status == 200 for r in client.replies) / (time.perf_counter() - began)
    print(f"  {options.clients} clients: {capacity:.2f} a second; {client.take()}")

    flood = itertools.islice(itertools.cycle(messages), int(2 * capacity * options.overload))
    began, memory = time.perf_counter(), []
    sending = asyncio.create_task(client.at_rate(flood, 2 * capacity))
    while not (await asyncio.wait([sending], timeout=options.overload / 6))[0]:
        memory.append(f"{megabytes(process):.0f}")
    print(
        f"  twice that rate, done in {time.perf_counter() - began:.0f} s: {client.take()}; "
        f"{sending.result()} not sent; MB of memory over time: {', '.join(memory)}"
    )
    return capacity


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ragtruth", type=Path)
    parser.add_argument("--tiers", nargs="+", choices=TIERS, default=list(TIERS))
    parser.add_argument("--answers", type=int, default=100, help="for the tiers that use a model")
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--overload", type=float, default=60, help="seconds")
    parser.add_argument("--database", help="a PostgreSQL URL, in place of SQLite")
    options = parser.parse_args()
    for tier in options.tiers:
        rows = answers(options.ragtruth)[: None if tier == "rules" else options.answers]
        with tempfile.TemporaryDirectory() as folder:
            offline = offline_rate(rows, TIERS[tier], Path(folder))
            print(f"{tier}: a run checks {offline:.2f} answers a second", flush=True)
            command = [RAGTRIAL, "serve", "--json", "--listen", "0", "--detector", TIERS[tier]]
            command += ["--cache-ttl", "0", "--database", options.database or f"{folder}/audit"]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as service:
                try:
                    assert service.stdout is not None
                    port = int(json.loads(service.stdout.readline())["url"].rsplit(":", 1)[1])
                    capacity = asyncio.run(load(port, service.pid, rows, options))
                finally:
                    service.terminate()
            print(f"  the service has {capacity / offline:.0%} of the run's throughput", flush=True)


if __name__ == "__main__":
    main()
