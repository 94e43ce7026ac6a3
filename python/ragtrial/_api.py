"""`run`, `score`, `compare` and `load`."""

import os
import tempfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from ragtrial import _data, _folders
from ragtrial._errors import InputError
from ragtrial._fingerprint import fingerprint
from ragtrial._functions import JUDGE, METRIC, SYSTEM, Function, Role
from ragtrial._plain import to_json
from ragtrial._ray import Ray
from ragtrial._results import Comparison, Result, untroubled
from ragtrial._task import execute, unfit

Location = str | os.PathLike[str]
Named = str | Callable[..., Any]
# A function takes the place of whatever system the spec has.
OTHER_SYSTEMS = ("http", "command", "folder", "processes", "retries")


def run(
    spec: Location | Mapping[str, Any] | None = None,
    *,
    data: object = None,
    system: Callable[..., Any] | None = None,
    judges: Named | Iterable[Named] | None = None,
    metrics: Named | Iterable[Named] | None = None,
    set: Mapping[str, Any] | None = None,
    out: Location | None = None,
    require: str | Iterable[str] = (),
    cache: Location | None = None,
    replay: Location | None = None,
    executor: Ray | None = None,
) -> Result:
    """Runs an experiment. The same call again resumes it, and repeats no answered call.

    Args:
        spec: A YAML file, or the same as a dict.
        data: A path, a list of dicts, a pandas or polars frame, or an Arrow table.
        system: A function, plain or async, from a `question` to its answer and contexts.
        judges: Names, or functions of a `claim` and its `contexts`.
        metrics: Names, or functions of an `answer` and what else is known of its trial.
        set: Values for the spec's dotted keys, such as `{"retriever.top_k": 3}`.
        out: The run folder, or an `s3://` address.
        require: Gates, such as `"faithfulness>=0.8"`. A failed one raises nothing.
        cache: A folder through which runs share the replies of models.
        replay: A run folder whose call log answers in place of every model and function.
        executor: Runs the examples as shards, on many machines.

    Raises:
        InputError: The spec, the data or an argument is bad.
        UnfinishedError: The run stopped early, or too many trials failed.
    """
    if executor is not None and replay is not None:
        raise InputError("a replay calls nothing, so it takes no executor", "remove `executor`")
    functions: dict[str, Function] = {}
    settings = _settings_of(system, judges, metrics, functions)
    prints = {name: fingerprint(each.function) for name, each in functions.items()}
    order: dict[str, Any] = {
        "out": out,
        "cache": cache,
        "replay": replay,
        "require": _listed(require),
        "functions": {name: digest for name, (digest, _) in prints.items()},
    }

    def aim(dataset: object) -> None:
        own = {} if dataset is None or spec is None else {"dataset.path": dataset}
        order["settings"] = _as_flags({**own, **settings, **(set or {})})
        order["start"] = _start(spec, dataset, is_in_memory)

    is_in_memory = data is not None and not _data.is_path(data)
    with tempfile.TemporaryDirectory() as scratch:
        file = _data.write(data, Path(scratch)) if is_in_memory else None
        aim(file.name if file else data)
        described = execute({"describe": order})
        if out is None and _data.is_path(spec) and not (settings or set or data is not None):
            order["out"] = described["default_out"]
        elif out is None:
            of_system = [digest for n, (digest, _) in prints.items() if functions[n].role is SYSTEM]
            order["out"] = _folders.choose(described, "".join(of_system), dict(prints.values()))
        if file:
            aim(execute({"keep": {"file": file, "out": order["out"], "name": file.name}}))

    if executor is not None:
        return untroubled(Result, executor._execute(order, functions))
    return untroubled(Result, execute({"run": order}, functions))


def score(
    data: object,
    *,
    judges: Named | Iterable[Named] | None = None,
    metrics: Named | Iterable[Named] | None = None,
    set: Mapping[str, Any] | None = None,
    out: Location | None = None,
    require: str | Iterable[str] = (),
    cache: Location | None = None,
    replay: Location | None = None,
    executor: Ray | None = None,
) -> Result:
    """Scores the answers and contexts that the data already holds. The arguments are `run`'s."""
    return run(
        data=data,
        judges=judges,
        metrics=metrics,
        set=set,
        out=out,
        require=require,
        cache=cache,
        replay=replay,
        executor=executor,
    )


def compare(
    base: Result | Location,
    new: Result | Location,
    *,
    out: Location | None = None,
    shared: bool = False,
    gate: bool = False,
    max_drop: Mapping[str, float] | None = None,
) -> Comparison:
    """Tests whether `new` differs from `base` on the same questions.

    Args:
        base: A result, or its run folder.
        new: The same.
        out: The folder for the comparison's files.
        shared: Compare only the questions that both have.
        gate: Adds gates that fail where a quality metric is worse.
        max_drop: Adds gates on how far each metric may fall, such as `{"f1": 0.02}`.

    Raises:
        InputError: The runs cannot be compared.
    """
    order = {
        "base": folder_of(base),
        "new": folder_of(new),
        "out": out,
        "shared": shared,
        "gate": gate,
        "max_drop": [f"{metric}={drop}" for metric, drop in (max_drop or {}).items()],
    }
    return untroubled(Comparison, execute({"compare": order}))


def load(folder: Location) -> Result:
    """Reads a run folder, and writes nothing."""
    return Result(execute({"load": {"folder": folder, "require": []}}))


def folder_of(found: Result | Location) -> Location:
    return found._folder() if isinstance(found, Result) else found


def _start(spec: object, dataset: object, is_in_memory: bool) -> dict[str, object]:
    if _data.is_path(spec):
        return {"spec": spec}
    if isinstance(spec, Mapping):
        return {"document": ["experiment", spec]}
    if spec is not None or dataset is None:
        raise InputError(
            "there is neither a spec nor data" if spec is None else "the spec is no path or dict",
            "pass a spec's path or a dict first, and rows or a frame as `data`",
        )
    document = {"dataset": {"path": dataset}}
    return {"document": ["data", document]} if is_in_memory else {"data": dataset}


def _settings_of(
    system: Any, judges: Any, metrics: Any, functions: dict[str, Function]
) -> dict[str, object]:
    """The spec's keys that name them. Each function is added to `functions`."""

    def add(given: Callable[..., Any], role: Role) -> Function:
        function = Function(given, role)
        if functions.setdefault(function.name, function).function is not given:
            raise InputError(
                f"two functions are named {function.name}",
                "define each with `def`, or set its `__name__`",
            )
        return function

    settings: dict[str, object] = {}
    if system is not None:
        settings["system.python"] = add(system, SYSTEM).short_name
        settings.update({f"system.{key}": None for key in OTHER_SYSTEMS})
    for key, given, role in (("judges", judges, JUDGE), ("metrics", metrics, METRIC)):
        if given is not None:
            settings[key] = [add(it, role).name if callable(it) else it for it in _listed(given)]
    return settings


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str) or callable(given) else list(given)


def _as_flags(settings: Mapping[str, object]) -> list[str]:
    try:
        return [f"{key}={to_json(value)}" for key, value in settings.items()]
    except (TypeError, ValueError) as cause:
        raise unfit(cause) from None
