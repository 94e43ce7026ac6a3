"""What the library raises."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ragtrial._results import Comparison, Result


class Error(Exception):
    """A cause, and what to do. `result` has what was found all the same, if anything was."""

    def __init__(self, message: str, help: str | None = None) -> None:
        super().__init__(message, help)
        self.message = message
        self.help = help
        self.result: Result | Comparison | None = None

    def __str__(self) -> str:
        return f"{self.message}\n  help: {self.help}" if self.help else self.message


class InputError(Error):
    """Bad input, or runs that cannot be compared: the command's exit status 2."""


class UnfinishedError(Error):
    """The run stopped early, or too many trials failed: the command's exit status 3."""


def error_of(native: Mapping[str, Any]) -> Error:
    kind = InputError if native["is_input"] else UnfinishedError
    return kind(native["message"], native["help"])
