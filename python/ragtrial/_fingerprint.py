"""A hash of what a function does, so that a changed one is not answered from the call log."""

import dis
import enum
import functools
import hashlib
import inspect
import re
import types
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

PLAIN = (type(None), bool, int, float, complex, str, bytes, range, PurePath, enum.Enum)
MUTATORS = {"add", "append", "clear", "extend", "insert", "pop", "remove", "setdefault", "update"}
STORES = {"STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR"}
DEEPEST = 40


def fingerprint(function: object) -> tuple[str, list[object]]:
    """The hash, and the objects that the function uses and whose insides the hash leaves out."""
    # The first walk finds what the code itself changes, such as a counter or a cache.
    changing = _Walk(set()).through(function).changing
    walk = _Walk(changing).through(function)
    return walk.digest.hexdigest(), walk.opaque


class _Walk:
    def __init__(self, changing: set[object]) -> None:
        self.digest = hashlib.sha256()
        self.changing = changing
        self.opaque: list[object] = []
        self.modules: set[str] = set()
        # It keeps each object alive, so that no other gets its id.
        self.seen: dict[int, object] = {}

    def through(self, function: object) -> "_Walk":
        self.callable(function, 0)
        return self

    def say(self, *words: object) -> None:
        self.digest.update(ascii(words).encode())

    def callable(self, function: Any, depth: int) -> None:
        if isinstance(function, functools.partial):
            self.value([function.args, function.keywords], depth + 1)
            self.callable(function.func, depth + 1)
        elif isinstance(function, types.FunctionType):
            self.function(function, None, depth)
        else:
            is_method = isinstance(function, types.MethodType)
            owner: Any = function.__self__ if is_method else function
            method = function.__func__ if is_method else type(function).__call__
            self.unseen(owner)
            self.value(inspect.getattr_static(owner, "version", None), depth + 1)
            if isinstance(method, types.FunctionType):
                self.function(method, owner, depth)
            elif hasattr(function, "__wrapped__"):
                self.callable(function.__wrapped__, depth + 1)
            else:
                self.say(getattr(function, "__qualname__", None))

    def function(self, function: types.FunctionType, owner: object, depth: int) -> None:
        if id(function) in self.seen:
            return self.say(function.__name__)
        self.seen[id(function)] = function
        self.modules.add(function.__module__)
        codes = list(_nested(function.__code__))
        for code in codes:
            self.say(code.co_code, code.co_names, code.co_varnames)
            self.value([c for c in code.co_consts if not inspect.iscode(c)], depth + 1)
        extras = [function.__defaults__, function.__kwdefaults__, vars(function).get("version")]
        self.value(extras, depth + 1)

        assigned, altered = _written(codes)
        for name, value in _used(function, codes, owner):
            if name in assigned:
                self.changing.add(name)
            if name in altered and isinstance(value, list | dict | set):
                self.changing.add(id(value))
            if name in self.changing:
                continue
            self.say(name)
            is_method = owner is not None and getattr(type(owner), name, None) is value
            if is_method and isinstance(value, types.FunctionType):
                self.function(value, owner, depth + 1)
            else:
                self.value(value, depth + 1)

    def value(self, value: Any, depth: int) -> None:
        if isinstance(value, PLAIN):
            self.say(value)
        elif isinstance(value, re.Pattern):
            self.say(value.pattern, value.flags)
        elif id(value) in self.changing or depth > DEEPEST:
            self.say("changing")
        elif isinstance(value, set | frozenset):
            self.say(sorted(ascii(item) for item in value if isinstance(item, (*PLAIN, tuple))))
        elif isinstance(value, list | tuple | dict):
            self.items(value, depth)
        elif isinstance(value, functools.partial) or self.is_own(value):
            self.callable(value, depth)
        elif inspect.ismodule(value) or inspect.isclass(value) or inspect.isfunction(value):
            self.say(value.__name__)
        else:
            self.unseen(value.__self__ if inspect.ismethod(value) else value)

    def items(self, container: list[Any] | tuple[Any, ...] | dict[Any, Any], depth: int) -> None:
        if not isinstance(container, tuple):
            if id(container) in self.seen:
                return self.say("again")
            self.seen[id(container)] = container
        self.say(len(container))
        for item in list(container.items() if isinstance(container, dict) else container):
            self.value(item, depth + 1)

    def is_own(self, value: object) -> bool:
        """Any function but those of the standard library and of installed packages."""
        if not isinstance(value, types.FunctionType | types.MethodType):
            return isinstance(value, functools._lru_cache_wrapper)
        file = getattr(getattr(value, "__code__", None), "co_filename", "")
        is_installed = "-packages" in file or file.startswith((_LIBRARY, "<frozen"))
        return value.__module__ in self.modules or not is_installed

    def unseen(self, value: object) -> None:
        self.say(type(value).__qualname__)
        self.opaque.append(value)


_LIBRARY = str(PurePath(inspect.__file__).parent)


def _nested(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _nested(constant)


def _used(
    function: types.FunctionType, codes: list[types.CodeType], owner: object
) -> Iterator[tuple[str, object]]:
    """What it closes over, the globals that it loads, and the attributes that it names."""
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            yield name, cell.cell_contents
        except ValueError:
            continue
    steps = (step for code in codes for step in dis.get_instructions(code))
    loaded = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
    for name in sorted(loaded & function.__globals__.keys()):
        yield name, function.__globals__[name]
    if owner is not None:
        for name in sorted({name for code in codes for name in code.co_names} - loaded):
            value = inspect.getattr_static(owner, name, None)
            if value is not None:
                yield name, value


def _written(codes: list[types.CodeType]) -> tuple[set[str], set[str]]:
    """The names that the code assigns to, and those whose containers it seems to alter."""
    assigned, altered = set(), set()
    for code in codes:
        lines, loaded = dict(dis.findlinestarts(code)), list[str]()
        for step in dis.get_instructions(code):
            if step.offset in lines:
                loaded = []
            if step.opname in STORES:
                assigned.add(step.argval)
            elif step.opname in ("STORE_SUBSCR", "DELETE_SUBSCR"):
                altered.update(loaded)
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval in MUTATORS:
                altered.update(loaded[-1:])
            elif step.opname in ("LOAD_GLOBAL", "LOAD_DEREF", "LOAD_ATTR"):
                loaded.append(step.argval)
    return assigned, altered
