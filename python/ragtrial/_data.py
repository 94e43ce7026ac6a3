"""Data in memory, written as the file that a run reads."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ragtrial._errors import InputError
from ragtrial._plain import plain, to_json

KINDS = "pass a path, a list of dicts, a pandas or polars frame, or an Arrow table"


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


def write(data: object, folder: Path) -> Path:
    """Row n is line n. The name holds a hash, so that other data never replaces a run's own."""
    digest, draft = hashlib.sha256(), folder / "draft"
    with draft.open("wb") as file:
        for number, row in enumerate(_rows(data), 1):
            line = _line(row, number)
            digest.update(line)
            file.write(line)
        if file.tell() == 0:
            raise InputError("the data has no rows", KINDS)
    return draft.rename(folder / f"data-{digest.hexdigest()[:12]}.jsonl")


def _rows(data: Any) -> Iterable[object]:
    if isinstance(data, Mapping):
        return _rows_of_columns(data)
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        return _rows_of_pandas(data)
    if hasattr(data, "collect_schema"):
        return data.lazy().collect().iter_rows(named=True)  # type: ignore[no-any-return]
    if hasattr(data, "read_all"):
        data = data.read_all()
    if hasattr(data, "to_pylist"):
        _check_names(data.column_names if hasattr(data, "column_names") else [])
        return data.to_pylist()  # type: ignore[no-any-return]
    if isinstance(data, Iterable) and not isinstance(data, bytes):
        return data
    raise InputError(f"a {type(data).__name__} is not data", KINDS)


def _rows_of_pandas(frame: Any) -> Iterable[object]:
    named = [name for name in frame.index.names if name and name not in frame.columns]
    frame = frame.reset_index(level=named) if named else frame
    names = list(frame.columns)
    _check_names(names)
    return (dict(zip(names, row, strict=True)) for row in frame.itertuples(index=False, name=None))


def _rows_of_columns(data: Mapping[str, Any]) -> Iterable[object]:
    is_column = [hasattr(c, "__len__") and not isinstance(c, str | Mapping) for c in data.values()]
    if not all(is_column) or len({len(column) for column in data.values()}) > 1:
        raise InputError(
            "a dict of data must hold columns, which are lists of one length",
            "put a single row in a list",
        )
    return (dict(zip(data, row, strict=True)) for row in zip(*data.values(), strict=True))


def _check_names(names: list[Any]) -> None:
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"the data has two columns named {name!r}", "rename or drop one")


def _line(row: Any, number: int) -> bytes:
    try:
        row = row if isinstance(row, Mapping) else plain(row)
    except TypeError:
        pass
    if not isinstance(row, Mapping):
        raise InputError(f"row {number} of the data is a {type(row).__name__}, not a dict", KINDS)
    cells = []
    for name, cell in row.items():
        try:
            cells.append(f"{to_json(str(name))}: {to_json(cell)}".encode())
        except (TypeError, ValueError) as cause:
            place = f"row {number} of the data, column {name!r}"
            raise InputError(f"{place}: {cause}", "convert the column, or drop it") from None
    return b"{" + b", ".join(cells) + b"}\n"
