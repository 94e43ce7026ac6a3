"""A user's function as a system, a judge or a metric."""

import asyncio
import functools
import inspect
import re
import threading
import traceback
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ragtrial._errors import InputError
from ragtrial._plain import plain, to_json

LONGEST_NAME = 40


def _reply(returned: Any) -> object:
    if isinstance(returned, str):
        return {"answer": returned}
    if isinstance(returned, list):
        return {"contexts": returned}
    if isinstance(returned, tuple) and len(returned) == 2:
        return {"answer": returned[0], "contexts": returned[1]}
    reply = plain(returned)
    if not isinstance(reply, dict):
        expected = "the answer, or a dict with `answer` and `contexts`"
        raise TypeError(f"it returned {returned!r:.80}, and a system returns {expected}")
    return reply


def _number(returned: Any) -> float | None:
    if returned is None:
        return None
    number = returned.item() if hasattr(returned, "item") else returned
    if not isinstance(number, int | float) or not 0 <= number <= 1:
        raise ValueError(f"it returned {returned!r:.80}, not a bool or a number from 0 to 1")
    return float(number)


@dataclass(frozen=True)
class Role:
    name: str
    # What comes before a function's name in the spec and the tables.
    prefix: str
    # The first is also given to a first parameter of any other name.
    offers: tuple[str, ...]
    read: Callable[[Any], object]


SYSTEM = Role("system", "system/", ("question", "id", "run", "seed", "contexts"), _reply)
JUDGE = Role("judge", "python/", ("claim", "contexts", "question"), _number)
METRIC = Role(
    "metric", "python:", ("answer", "question", "contexts", "references", "id", "columns"), _number
)


class Failure(Exception):
    """Why a call gave no value, in the words that the trial keeps."""


class Function:
    def __init__(self, function: Callable[..., Any], role: Role) -> None:
        if not callable(function) or inspect.isclass(function):
            raise InputError(f"the {role.name} {function!r:.80} is not a function", "pass one")
        self.function, self.role = function, role
        self.short_name = _name(function)
        self.name = role.prefix + self.short_name
        self.positional, self.keywords = _parameters(function, role, self.short_name)

    def call(self, offered: Mapping[str, Any]) -> str:
        """What it returns, as JSON. It blocks, for an async function too."""
        try:
            positional = [offered.get(name) for name in self.positional]
            keywords = {name: offered.get(name) for name in self.keywords}
            returned = self.function(*positional, **keywords)
        except BaseException as error:
            raise _failure(error) from None
        if inspect.isawaitable(returned):
            returned = asyncio.run_coroutine_threadsafe(_awaited(returned), _loop()).result()
        try:
            return to_json(self.role.read(returned))
        except Exception as error:
            raise Failure(str(error)) from None


def _name(function: Any) -> str:
    while isinstance(function, functools.partial) and not hasattr(function, "__name__"):
        function = function.func
    name = getattr(function, "__name__", type(function).__name__)
    return re.sub(r"[^\w-]", "", name)[:LONGEST_NAME] or "function"


def _parameters(function: Callable[..., Any], role: Role, name: str) -> tuple[list[str], list[str]]:
    """What to pass by position, and what by keyword."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:
        return [role.offers[0]], []
    if [parameter.kind for parameter in parameters] == [inspect.Parameter.VAR_KEYWORD]:
        return [], list(role.offers)
    is_named = role.offers[0] in (parameter.name for parameter in parameters)
    positional, keywords = [], []
    for index, parameter in enumerate(parameters):
        is_offered = parameter.name in role.offers
        if is_offered and parameter.kind is parameter.POSITIONAL_ONLY:
            positional.append(parameter.name)
        elif is_offered:
            keywords.append(parameter.name)
        elif index == 0 and not is_named and parameter.kind <= parameter.VAR_POSITIONAL:
            positional.append(role.offers[0])
        elif parameter.default is parameter.empty and parameter.kind not in (
            parameter.VAR_POSITIONAL,
            parameter.VAR_KEYWORD,
        ):
            raise InputError(
                f"the {role.name} `{name}` takes `{parameter.name}`, which it cannot be given",
                f"name its parameters from: {', '.join(role.offers)}",
            )
    return positional, keywords


async def _awaited(awaitable: Awaitable[Any]) -> Any:
    try:
        return await awaitable
    except BaseException as error:
        # SystemExit would otherwise end the loop.
        raise _failure(error) from None


def _failure(error: BaseException) -> Failure:
    """The cause comes first, since reports head a failure with its first line."""
    frames = error.__traceback__.tb_next if error.__traceback__ else None
    whole = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
    cause = f"{type(error).__name__}: {error}".partition("\n")[0].rstrip(": ")
    return Failure(f"{cause}\n{whole}".encode(errors="backslashreplace").decode())


_starting = threading.Lock()
_running: tuple[asyncio.AbstractEventLoop, threading.Thread] | None = None


def _loop() -> asyncio.AbstractEventLoop:
    """The caller's own loop is blocked. This one outlives a run, as async clients do."""
    global _running
    with _starting:
        if _running is None or not _running[1].is_alive():
            loop = asyncio.new_event_loop()
            _running = loop, threading.Thread(target=loop.run_forever, daemon=True)
            _running[1].start()
        return _running[0]
