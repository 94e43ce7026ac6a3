"""An OpenAI-compatible judge on loopback, for benchmarks of ragtrial and RAGAS.

A claim is supported when the passages hold it word for word.
"""

import asyncio
import json
import re
import threading
import time
from dataclasses import dataclass, field
from typing import Any


@dataclass
class Traffic:
    requests: int = 0
    prompt_characters: int = 0
    """The messages, and the reply's schema where it is sent apart from them."""
    first_request: float = 0.0
    last_reply: float = 0.0


def json_at(text: str, start: int) -> Any:
    return json.JSONDecoder().raw_decode(text, start)[0]


def verdicts(prompt: str) -> object:
    if (start := prompt.find('{"passages"')) >= 0:
        material = json_at(prompt, start)
        evidence = " ".join(material["passages"].values())
        return {
            key: {
                "reason": "Compared word for word.",
                "evidence": [1],
                "verdict": "supported" if claim in evidence else "unsupported",
                "confidence": 0.9,
            }
            for key, claim in material["claims"].items()
        }
    task = json_at(prompt, prompt.index("{", prompt.lower().rindex("input:")))
    if "answer" in task:
        return {"statements": re.split(r"(?<=\.) ", task["answer"])}
    return {
        "statements": [
            {"statement": s, "reason": "Word for word.", "verdict": int(s in task["context"])}
            for s in task["statements"]
        ]
    }


@dataclass
class MockJudge:
    latency_seconds: float = 0.0
    traffic: Traffic = field(default_factory=Traffic)

    def start(self) -> str:
        """Serves until the process ends, and returns the base URL."""
        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(
            asyncio.start_server(self.converse, "127.0.0.1", 0, backlog=1024)
        )
        threading.Thread(target=loop.run_forever, daemon=True).start()
        return f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"

    async def converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                head = await reader.readuntil(b"\r\n\r\n")
                due = time.perf_counter() + self.latency_seconds
                self.traffic.first_request = self.traffic.first_request or time.perf_counter()
                length = int(head.lower().split(b"content-length:")[1].split()[0])
                body = self.reply(json.loads(await reader.readexactly(length)))
                await asyncio.sleep(due - time.perf_counter())
                writer.write(
                    b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n"
                    b"content-length: %d\r\n\r\n%s" % (len(body), body)
                )
                self.traffic.last_reply = time.perf_counter()
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    def reply(self, request: dict[str, Any]) -> bytes:
        contents = [message["content"] for message in request["messages"]]
        schema = request.get("response_format", {}).get("json_schema")
        characters = sum(map(len, contents)) + (len(json.dumps(schema)) if schema else 0)
        self.traffic.requests += 1
        self.traffic.prompt_characters += characters
        message = {"role": "assistant", "content": json.dumps(verdicts(contents[-1]))}
        tokens = characters // 4
        completion = {
            "id": "mock",
            "object": "chat.completion",
            "created": 0,
            "model": request["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": {
                "prompt_tokens": tokens,
                "completion_tokens": 80,
                "total_tokens": tokens + 80,
            },
        }
        return json.dumps(completion).encode()
