"""Runs an experiment's shards as Ray tasks, and merges them."""

import functools
import os
import re
from collections.abc import Mapping
from typing import Any

from ragtrial._errors import Error, InputError, UnfinishedError
from ragtrial._functions import Function
from ragtrial._keeper import Keeper
from ragtrial._results import is_address
from ragtrial._task import POLL_SECONDS, execute, finish

MOST_SHARDS = 1000
RESUME = "the same call goes on from there, and repeats no logged call"


class Ray:
    """An `executor` for `run` and `score`. Rate limits and the budget hold for the whole job.

    Args:
        shards: Left out, as many as the cluster can run at once, or as the run began with.
        retries: How often Ray starts a shard again after its worker dies.
        options: Ray's options for each shard's task, such as `num_cpus` or `runtime_env`.
    """

    def __init__(
        self,
        shards: int | None = None,
        *,
        retries: int = 3,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        if shards is not None and not (isinstance(shards, int) and 1 <= shards <= MOST_SHARDS):
            raise InputError(f"`shards` is {shards!r}", f"choose from 1 to {MOST_SHARDS}")
        self._shards = shards
        # Ray would otherwise end a worker after each task that has a GPU, and lose its models.
        self._options = {"num_cpus": 1, "max_calls": 0, "max_retries": retries, **(options or {})}

    def _execute(self, order: Mapping[str, Any], functions: Mapping[str, Function]) -> Any:
        ray = _started()
        described = execute({"describe": order})
        parent = f"{_anywhere(order['out']).rstrip('/')}/shards"
        earlier = dict(execute({"shards": {"out": order["out"], "shards": parent}}))
        count = self._count(ray, list(earlier), parent)
        folders = {f"{n}/{count}": f"{parent}/{n}-of-{count}" for n in range(1, count + 1)}
        part = {
            **order,
            # Workers have another working directory, and may lack the spec's file.
            "start": {"document": [described["name"], described["spec"]]},
            "settings": [],
            "require": [],
            "cache": order["cache"] and _anywhere(order["cache"]),
        }

        pickled = ray.put(_pickled(ray, functions))
        keeper = _start_keeper(ray, described["budget"] or {}, list(earlier.values()))
        task = ray.remote(**self._options)(_run_shard)
        try:
            shards = {
                task.remote({**part, "out": folder}, shard, pickled, keeper): shard
                for shard, folder in folders.items()
            }
            _await_all(ray, shards, keeper)
        finally:
            ray.kill(keeper)
        return _merge(list(folders.values()), order)

    def _count(self, ray: Any, earlier: list[str], parent: str) -> int:
        matches = (re.fullmatch(r"\d+-of-(\d+)", name) for name in earlier)
        began_with = next((int(match[1]) for match in matches if match), None)
        if began_with and self._shards not in (None, began_with):
            raise InputError(
                f"{parent} holds a run of {began_with} shards",
                "leave `shards` out to go on with it, or choose another `out`",
            )
        at_once = ray.cluster_resources().get("CPU", 1) // (self._options["num_cpus"] or 1)
        return began_with or self._shards or min(max(int(at_once), 1), MOST_SHARDS)


def _started() -> Any:
    try:
        import ray
    except ModuleNotFoundError as cause:
        raise InputError("the executor needs Ray", "pip install ray") from cause
    if not ray.is_initialized():
        ray.init()
    return ray


def _anywhere(folder: str | os.PathLike[str]) -> str:
    name = os.fspath(folder)
    return name if is_address(name) else os.path.abspath(name)


def _pickled(ray: Any, functions: Mapping[str, Function]) -> bytes:
    try:
        return bytes(ray.cloudpickle.dumps(functions))
    except Exception as cause:
        raise InputError(
            f"cannot send {', '.join(functions)} to the workers: {cause}",
            "make clients, locks and models inside the function, on its first call",
        ) from cause


def _start_keeper(ray: Any, budget: Mapping[str, float], spent: list[Mapping[str, float]]) -> Any:
    """On the caller's node, which the run cannot outlive anyway."""
    node = ray.get_runtime_context().get_node_id()
    here = ray.util.scheduling_strategies.NodeAffinitySchedulingStrategy(node, soft=True)
    return ray.remote(num_cpus=0, scheduling_strategy=here)(Keeper).remote(budget, spent)


def _await_all(ray: Any, shards: Mapping[Any, str], keeper: Any) -> None:
    """After one has failed, or Ctrl-C, the others are left time to save their logs."""
    pending = list(shards)

    def have_ended() -> bool:
        _, left = ray.wait(list(shards), num_returns=len(shards), timeout=POLL_SECONDS)
        return not left

    try:
        while pending:
            ended, pending = ray.wait(pending, timeout=POLL_SECONDS)
            for task in ended:
                _check(ray, task, shards[task])
    except BaseException as cause:
        keeper.stop.remote()
        if isinstance(cause, KeyboardInterrupt):
            finish(have_ended)
        while not have_ended():
            pass
        raise


def _check(ray: Any, task: Any, shard: str) -> None:
    try:
        error = ray.get(task)
    except ray.exceptions.RayError as cause:
        raise UnfinishedError(f"shard {shard} was lost: {cause}", RESUME) from cause
    if error is not None:
        raise type(error)(f"shard {shard}: {error.message}", error.help)


def _merge(folders: list[str], order: Mapping[str, Any]) -> Any:
    unseen = [f for f in folders if not is_address(f) and not os.path.isdir(f)]
    if unseen:
        raise InputError(
            f"a worker wrote {unseen[0]}, and this machine cannot see it",
            "set `out` to an s3:// address, or to a folder that every node shares",
        )
    return execute({"merge": {"shards": folders, "out": order["out"], "require": order["require"]}})


class _Job:
    def __init__(self, ray: Any, keeper: Any, shard: str) -> None:
        self.ray, self.keeper, self.shard = ray, keeper, shard

    def ask(self, event: Mapping[str, Any]) -> object:
        return self.ray.get(self.keeper.answer.remote(self.shard, event))

    def is_stopping(self) -> bool:
        try:
            return bool(self.ray.get(self.keeper.beat.remote(self.shard)))
        except self.ray.exceptions.RayError:
            return True


def _run_shard(order: Mapping[str, Any], shard: str, pickled: bytes, keeper: Any) -> Error | None:
    """An error is returned, since Ray would wrap one that is raised."""
    ray = _started()
    ray.get(keeper.begin.remote(shard))
    try:
        job = _Job(ray, keeper, shard)
        execute({"shard": {"run": order, "shard": shard}}, _unpickled(pickled), job)
    except Error as error:
        return error
    return None


@functools.lru_cache(maxsize=1)
def _unpickled(pickled: bytes) -> Mapping[str, Function]:
    """Once for each worker, so that a model that a function loads serves all of its shards."""
    functions: Mapping[str, Function] = _started().cloudpickle.loads(pickled)
    return functions
