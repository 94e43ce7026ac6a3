"""Chooses a run folder where none is named, so that one call does not replace another's results."""

import hashlib
import itertools
import json
import threading
import weakref
from collections.abc import Callable, Mapping
from typing import Any

# They only score the answers, so changing them keeps the folder, and the answers in it.
SCORING = ("judges", "metrics", "detectors", "measures", "panels")

Reference = Callable[[], object]
_choosing = threading.Lock()
# For each folder, the objects that were behind each fingerprint in this process.
_behind: dict[str, dict[str, list[Reference]]] = {}


def choose(
    described: Mapping[str, Any], system: str | None, opaque: Mapping[str, list[object]]
) -> str:
    """`system` is its fingerprint, and `opaque` has the objects that each fingerprint leaves out."""
    essence = {key: value for key, value in described["essence"].items() if key not in SCORING}
    digest = hashlib.sha256(json.dumps([essence, system], sort_keys=True).encode())
    stem = f"{described['default_out']}-{digest.hexdigest()[:8]}"
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    with _choosing:
        folder = next(name for name in names if _fits(_behind.get(name, {}), opaque))
        known = _behind.setdefault(folder, {})
        known.update({key: [_reference(each) for each in all] for key, all in opaque.items()})
    return folder


def _fits(known: Mapping[str, list[Reference]], opaque: Mapping[str, list[object]]) -> bool:
    """A chain that was built again may answer differently, though its caller's code is the same."""
    return all(
        was() is now
        for key, objects in opaque.items()
        for was, now in zip(known.get(key, []), objects, strict=False)
    )


def _reference(value: object) -> Reference:
    try:
        return weakref.ref(value)
    except TypeError:
        return lambda: value
