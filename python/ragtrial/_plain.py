"""Python's values as JSON."""

import dataclasses
import datetime
import decimal
import enum
import json
import math
import numbers
import os
import uuid
from collections.abc import Mapping
from typing import Any

# pandas' missing values, which are known by name so that pandas need not be installed.
MISSING = {"NAType", "NaTType"}


def to_json(value: object) -> str:
    return json.dumps(plain(value), ensure_ascii=False, allow_nan=False)


def plain(value: Any) -> Any:
    """NaN is how data frames write a missing value, so it becomes null."""
    if isinstance(value, enum.Enum):
        return plain(value.value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=repr)
    return _of_object(value)


def _of_object(value: Any) -> Any:
    if type(value).__name__ in MISSING:
        return None
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, decimal.Decimal | uuid.UUID | datetime.timedelta):
        return str(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return plain(
            {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        )
    # NumPy's and pandas' arrays and scalars, and pydantic's models.
    for method in ("tolist", "to_list", "model_dump"):
        if hasattr(value, method):
            return plain(getattr(value, method)())
    if isinstance(value, numbers.Real):
        return plain(float(value))
    raise TypeError(f"a {type(value).__name__} cannot be stored as JSON")
