"""Figures with 95% intervals, from a bootstrap that draws whole sources."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sets import SEED

RESAMPLES = 2000

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Estimate:
    """Estimates over the same rows share their resamples, so their difference is paired."""

    values: Floats
    """Of the data itself, and then of each resample. NaN where it is undefined."""

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.values - other.values)

    @property
    def value(self) -> float:
        return float(self.values[0])

    @property
    def interval(self) -> tuple[float, float]:
        low, high = np.nanquantile(self.values[1:], [0.025, 0.975])
        return float(low), float(high)

    def side_of(self, level: float) -> int:
        """1 if the whole interval is above the level, -1 if it is below, and else 0."""
        low, high = self.interval
        return (low > level) - (high < level)

    @property
    def p(self) -> float:
        """Two-sided, against 0."""
        draws = self.values[1:][~np.isnan(self.values[1:])]
        rarer = min(int((draws <= 0).sum()), int((draws >= 0).sum()))
        return min(1.0, 2 * (rarer + 1) / (len(draws) + 1))

    def __format__(self, form: str) -> str:
        if np.isnan(self.value):
            return "undefined"
        low, high = self.interval
        return f"{self.value:{form}} [{low:{form}}, {high:{form}}]"


class Bootstrap:
    def __init__(self, sources: Sequence[str]) -> None:
        """`sources` has one entry for each row."""
        names, self.source = np.unique(np.array(sources), return_inverse=True)
        count = len(names)
        draws = np.random.default_rng(SEED).multinomial(count, [1 / count] * count, RESAMPLES)
        self.copies: Floats = np.vstack([np.ones(count), draws])

    def total(self, values: Floats | Flags) -> Floats:
        return self.copies @ np.bincount(self.source, values, self.copies.shape[1])

    def ratio(self, above: Floats | Flags, below: Floats | Flags) -> Estimate:
        return Estimate(divide(self.total(above), self.total(below)))

    def auroc(self, risks: Floats, labels: Flags) -> Estimate:
        """Ties count half."""
        wins = (np.sign(risks[labels, None] - risks[None, ~labels]) + 1) / 2
        member = np.eye(self.copies.shape[1])[self.source]
        between = member[labels].T @ wins @ member[~labels]
        won = ((self.copies @ between) * self.copies).sum(axis=1)
        return Estimate(divide(won, self.total(labels) * self.total(~labels)))

    def balanced_accuracy(self, flagged: Flags, labels: Flags) -> Estimate:
        found, cleared = (
            self.ratio(flagged & labels, labels),
            self.ratio(~flagged & ~labels, ~labels),
        )
        return Estimate((found.values + cleared.values) / 2)

    def kappa(self, flagged: Flags, labels: Flags) -> Estimate:
        rows = np.ones(len(labels))
        ours, theirs, same = (
            self.ratio(x, rows).values for x in (flagged, labels, flagged == labels)
        )
        chance = ours * theirs + (1 - ours) * (1 - theirs)
        return Estimate(divide(same - chance, 1 - chance))

    def of(self, figure: Callable[[NDArray[np.int64]], float]) -> Estimate:
        """Any figure, given the numbers of the rows that were drawn."""
        rows = np.arange(len(self.source))
        drawn = (np.repeat(rows, copies[self.source].astype(int)) for copies in self.copies)
        return Estimate(np.array([figure(numbers) for numbers in drawn]))


def divide(above: Floats, below: Floats) -> Floats:
    return above / np.where(below == 0, np.nan, below)


def best_threshold(risks: Floats, labels: Flags) -> float:
    """The risk from which flagging has the highest balanced accuracy."""
    levels = np.unique(risks)
    flagged = risks[None, :] >= levels[:, None]
    gain = flagged[:, labels].mean(axis=1) - flagged[:, ~labels].mean(axis=1)
    return float(levels[gain.argmax()])
