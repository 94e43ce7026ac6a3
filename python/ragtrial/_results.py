"""What a run or a comparison found."""

from __future__ import annotations

import dataclasses
import hashlib
import html
import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ragtrial import _native
from ragtrial._errors import InputError, error_of
from ragtrial._table import Table

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow

DIFFERENCES = [
    *((name, "text") for name in ("base_arm", "new_arm", "metric", "judge")),
    *((name, "number") for name in ("base", "new", "difference", "ci_low", "ci_high")),
    *((name, "number") for name in ("p", "p_holm", "detectable")),
    *((name, "count") for name in ("more_questions", "n_questions", "gained", "lost")),
    *((name, "text") for name in ("verdict", "reason")),
]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Summary:
    """One metric of one arm, by one judge where it needs one. `None` comes with a `reason`."""

    arm: str
    judge: str | None
    metric: str
    mean: float | None
    median: float | None
    sd: float | None
    ci_low: float | None
    ci_high: float | None
    n_ok: int
    n_not_applicable: int
    n_failed: int
    best: float | None
    worst: float | None
    n_questions: int
    reason: str | None


@dataclasses.dataclass(frozen=True, kw_only=True)
class Gate:
    """One rule, for one arm and judge. It is `uncertain` when the interval holds the threshold."""

    rule: str
    arm: str
    judge: str | None
    value: float | None
    interval: tuple[float, float] | None
    passed: bool
    uncertain: bool
    reason: str | None


def gates_of(native: Mapping[str, Any]) -> list[Gate]:
    return [
        Gate(**{**gate, "interval": gate["interval"] and tuple(gate["interval"])})
        for gate in native["gates"]
    ]


class _Printed:
    def __init__(self, native: Mapping[str, Any]) -> None:
        self.gates: list[Gate] = gates_of(native)
        self._text: str = native["text"]

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre; overflow-x: auto">{html.escape(self._text)}</pre>'


class Result(_Printed):
    """A run folder as it was when read. It prints as the command's summary."""

    def __init__(self, native: Mapping[str, Any]) -> None:
        super().__init__(native)
        self.out: str = native["out"]
        self.summary: list[Summary] = [Summary(**row) for row in native["summary"]]
        self._files = Path(native["files"])
        paths = {name: self._files / f"{name}.parquet" for name in _native.TABLES}
        self._tables = {name: Table(p.read_bytes()) for name, p in paths.items() if p.exists()}
        self._state = _state(self._files)

    def table(self, name: str = "scores") -> Table:
        """One of the run folder's tables, such as `trials`, `claims`, `scores` or `summary`."""
        if name not in self._tables:
            raise InputError(
                f"there is no table {name!r}", f"name one of {', '.join(self._tables)}"
            )
        return self._tables[name]

    def to_arrow(self, table: str = "scores") -> pyarrow.Table:
        return self.table(table).to_arrow()

    def to_pandas(self, table: str = "scores") -> pandas.DataFrame:
        return self.table(table).to_pandas()

    def to_polars(self, table: str = "scores") -> polars.DataFrame:
        return self.table(table).to_polars()

    def _folder(self) -> str:
        """Where it can be read again, whatever the working directory is by now."""
        if _state(self._files) != self._state:
            raise InputError(
                f"{self.out} no longer holds this result, since a later run replaced it",
                "give each run that you want to keep its own `out`",
            )
        return self.out if is_address(self.out) else str(self._files)


class Comparison(_Printed):
    """NEW minus BASE on the same questions. It prints as the command's table."""

    def __init__(self, native: Mapping[str, Any]) -> None:
        super().__init__(native)
        self.out: str = native["out"]
        rows = _native.Parquet.of_rows(json.dumps(native["differences"]), DIFFERENCES)
        self._table = Table(rows.to_bytes())

    def table(self) -> Table:
        """A row for each pair of arms, metric and judge."""
        return self._table

    def to_arrow(self) -> pyarrow.Table:
        return self._table.to_arrow()

    def to_pandas(self) -> pandas.DataFrame:
        return self._table.to_pandas()

    def to_polars(self) -> polars.DataFrame:
        return self._table.to_polars()


Found = TypeVar("Found", Result, Comparison)


def untroubled(kind: type[Found], native: Mapping[str, Any]) -> Found:
    """Figures that rest on a part of the trials must not pass for the whole."""
    found = kind(native)
    if native["trouble"] is not None:
        error = error_of(native["trouble"])
        error.result = found
        raise error
    return found


def is_address(folder: str) -> bool:
    return folder.startswith("s3://")


def _state(folder: Path) -> list[bytes]:
    files = [folder / "manifest.json", folder / "scores.parquet"]
    return [hashlib.sha256(file.read_bytes()).digest() for file in files if file.exists()]
