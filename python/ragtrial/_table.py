"""A table of results."""

from __future__ import annotations

import importlib
import importlib.util
import io
import json
from typing import TYPE_CHECKING, Any

from ragtrial._native import Parquet

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow


class Table:
    """An Arrow table that needs no Arrow library. Any that takes `__arrow_c_stream__` reads it."""

    def __init__(self, parquet: bytes) -> None:
        self._parquet = Parquet(parquet)

    @property
    def columns(self) -> list[str]:
        return self._parquet.shape()[1]

    def to_pylist(self) -> list[dict[str, Any]]:
        """The rows as dicts."""
        rows: list[dict[str, Any]] = json.loads(self._parquet.to_json())
        return rows

    def to_arrow(self) -> pyarrow.Table:
        return _library("pyarrow").table(self)

    def to_pandas(self) -> pandas.DataFrame:
        library = _library("pandas")
        if importlib.util.find_spec("pyarrow") is None:
            return library.DataFrame(self.to_pylist(), columns=self.columns)
        return self.to_arrow().to_pandas()

    def to_polars(self) -> polars.DataFrame:
        frame: polars.DataFrame = _library("polars").read_parquet(
            io.BytesIO(self._parquet.to_bytes())
        )
        return frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._parquet.to_stream()

    def __len__(self) -> int:
        return self._parquet.shape()[0]

    def __repr__(self) -> str:
        return f"<ragtrial.Table of {len(self)} rows: {', '.join(self.columns)}>"

    def __reduce__(self) -> tuple[type[Table], tuple[bytes]]:
        return Table, (self._parquet.to_bytes(),)


def _library(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as cause:
        raise ModuleNotFoundError(f"this needs {name}: pip install {name}", name=name) from cause
