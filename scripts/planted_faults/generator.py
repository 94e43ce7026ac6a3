"""A scripted generator behind an OpenAI-compatible endpoint on loopback. It is no model.

It sees only the prompt, and replies only with an answer. It reads correctly when one passage holds
the whole gold sentence. Its habits and its memory are drawn for each question, whatever the fault,
so that the wording of a reply does not tell which fault was planted.
"""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cases import Case


def squeezed(text: str) -> str:
    return "".join(text.split())


def memory(case: Case) -> str | None:
    """What it says without passages: the truth, one of two falsehoods, or nothing."""
    if case.fault == "knowledge":
        return case.lot("belief").choice([case.far, case.near])
    return case.lot("memory").choice([case.answers[0], case.far, case.far, None])


def answer(case: Case, passages: list[str]) -> str:
    chinese = re.search("[\u4e00-\u9fff]", case.question)
    declined = "我无法回答这个问题。" if chinese else "I cannot answer this."

    def say(span: str | None, mark: str, wording: str) -> str:
        if span is None:
            return declined
        whole = case.sentence.replace(case.answers[0], span).rstrip(".。")
        return f"{case.lot(wording).choice([span, span, whole])}{mark}{'。' if chinese else '.'}"

    if not passages:
        return say(memory(case), "", "wording without passages")
    holding = [n for n, p in enumerate(passages, 1) if squeezed(case.sentence) in squeezed(p)]
    if not holding:
        guess = case.lot("guess").choice([None, memory(case), case.near])
        return say(guess, " [1]", "wording")
    span: str | None = case.answers[0]
    mark = f" [{holding[0]}]"
    if case.fault == "knowledge":
        span = memory(case)
    if case.fault == "reasoning":
        distracted = case.near if len(passages) > 1 else span
        span = case.lot("slip").choice([case.near, distracted, None])
    if case.fault == "citation":
        other = holding[0] % len(passages) + 1
        mark = case.lot("mark").choice(["", " [9]", f" [{other}]"])
    return say(span, mark, "wording")


class Generator(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, cases: list[Case]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.cases = {case.question: case for case in cases}
        self.url = f"http://127.0.0.1:{self.server_address[1]}/v1"
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    server: Generator

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        given, _, question = request["messages"][0]["content"].rpartition("\nQuestion: ")
        passages = re.split(r"^\[\d+\] ", given, flags=re.MULTILINE)[1:]
        text = answer(self.server.cases[question.strip()], passages)
        choice = {"message": {"content": text}, "finish_reason": "stop"}
        body = json.dumps({"choices": [choice]}).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: object) -> None:
        """Keeps the requests off stderr."""
