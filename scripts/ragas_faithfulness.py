"""Prints RAGAS's mean faithfulness of a JSONL file. against_ragas.py runs and measures it."""

import asyncio
import json
import sys
from pathlib import Path
from typing import Any

from openai import AsyncOpenAI
from ragas.llms import llm_factory
from ragas.metrics.collections import Faithfulness


async def main(path: str, base_url: str, concurrency: int) -> None:
    client = AsyncOpenAI(base_url=base_url, api_key="none")
    metric = Faithfulness(llm=llm_factory("mock", client=client))
    turns = asyncio.Semaphore(concurrency)

    async def score(row: dict[str, Any]) -> float:
        async with turns:
            return float((await metric.ascore(**row)).value)

    rows = map(json.loads, Path(path).read_text().splitlines())
    scores = await asyncio.gather(*map(score, rows))
    print(sum(scores) / len(scores))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], sys.argv[2], int(sys.argv[3])))
