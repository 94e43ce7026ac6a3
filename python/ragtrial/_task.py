"""Has the native half carry out an order, and serves what it asks for meanwhile."""

import contextvars
import json
import sys
import threading
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from ragtrial import _native
from ragtrial._errors import InputError, error_of
from ragtrial._functions import Failure, Function
from ragtrial._plain import to_json

POLL_SECONDS = 0.2


class Job(Protocol):
    """What the shards of one run share."""

    def ask(self, event: Mapping[str, Any]) -> object: ...

    def is_stopping(self) -> bool: ...


def execute(
    order: Mapping[str, object],
    functions: Mapping[str, Function] | None = None,
    job: Job | None = None,
) -> Any:
    try:
        task = _native.Task(to_json(order))
    except (TypeError, ValueError) as cause:
        raise unfit(cause) from None
    # Ctrl-C is raised in this thread, at any point, so another one takes the events.
    server = _Server(task, functions or {}, job)

    def has_ended() -> bool:
        if job is not None and job.is_stopping():
            task.interrupt()
        return server.ended.wait(POLL_SECONDS)

    try:
        _spawn(server.serve)
        while not has_ended():
            pass
    except BaseException:
        task.interrupt()
        finish(has_ended)
        raise
    if server.last["kind"] == "error":
        raise error_of(server.last["error"])
    return server.last["value"]


def unfit(cause: Exception) -> InputError:
    return InputError(
        f"cannot use the spec or an argument: {cause}",
        "pass data as `data`, and functions as `system`, `judges` or `metrics`",
    )


def finish(has_ended: Callable[[], bool]) -> None:
    """After Ctrl-C, waits until what was paid for is logged. A second Ctrl-C ends the wait."""
    if not has_ended():
        print("stopping after the calls under way; Ctrl-C again leaves now", file=sys.stderr)
    while not has_ended():
        pass


def _spawn(work: Callable[..., None], *arguments: object) -> None:
    """A daemon, so that a function that never returns cannot keep the program from ending."""
    context = contextvars.copy_context()
    threading.Thread(target=context.run, args=(work, *arguments), daemon=True).start()


class _Server:
    def __init__(
        self, task: _native.Task, functions: Mapping[str, Function], job: Job | None
    ) -> None:
        self.task, self.functions, self.job = task, functions, job
        self.ended = threading.Event()
        self.last: dict[str, Any] = {}

    def serve(self) -> None:
        while not self.last:
            text = self.task.next(POLL_SECONDS)
            if text is not None:
                self.take(json.loads(text))
        self.ended.set()

    def take(self, event: dict[str, Any]) -> None:
        # Nothing waits for an event without an id, and no id is 0.
        id = event.get("id", 0)
        try:
            if event["kind"] in ("done", "error"):
                self.last = event
            elif event["kind"] == "call":
                _spawn(self.call, id, self.functions[event["name"]], event["arguments"])
            elif self.job is not None:
                self.task.reply(id, to_json(self.job.ask(event)))
        except Exception as cause:
            self.task.fail(id, f"{type(cause).__name__}: {cause}")

    def call(self, id: int, function: Function, arguments: Mapping[str, Any]) -> None:
        try:
            self.task.reply(id, function.call(arguments))
        except (Failure, UnicodeError) as failure:
            self.task.fail(id, str(failure))
