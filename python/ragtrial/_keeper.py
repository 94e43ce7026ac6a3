"""One budget, and one pace for each endpoint, for all shards of a run."""

import itertools
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any

Amount = Mapping[str, float]
UNITS = ("calls", "tokens", "usd", "unpriced")
# A shard that is silent for this long is taken for dead.
SILENCE_SECONDS = 30


class Keeper:
    """Its methods are called one at a time."""

    def __init__(
        self, budget: Amount, spent: Iterable[Amount], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.budget, self.spent, self.clock = budget, _sum(spent), clock
        self.holds: dict[int, tuple[str, Amount]] = {}
        self.numbers = itertools.count(1)
        self.heard: dict[str, float] = {}
        self.turns: dict[str, float] = {}
        self.is_used_up = self.is_stopping = False

    def begin(self, shard: str) -> None:
        """A shard that begins again has died."""
        self._forfeit(shard)

    def beat(self, shard: str) -> bool:
        """Returns whether the shard should stop."""
        self.heard[shard] = self.clock()
        return self.is_stopping

    def stop(self) -> None:
        self.is_stopping = True

    def answer(self, shard: str, event: Mapping[str, Any]) -> object:
        self.beat(shard)
        if event["kind"] == "pace":
            return self._pace(event["endpoint"], event["gap"])
        if event["kind"] == "reserve":
            return self._reserve(shard, event["amount"])
        if self.holds.pop(event["hold"], None) is not None:
            self.spent = _sum([self.spent, event["amount"]])
        return None

    def _pace(self, endpoint: str, gap: float) -> float:
        now = self.clock()
        turn = max(now, self.turns.get(endpoint, now))
        self.turns[endpoint] = turn + gap
        return turn - now

    def _reserve(self, shard: str, worst_case: Amount) -> object:
        for other, heard in self.heard.items():
            if self.clock() - heard > SILENCE_SECONDS:
                self._forfeit(other)
        held = (amount for _, amount in self.holds.values())
        total = _sum([self.spent, worst_case, *held])
        fits = all(most is None or total[unit] <= most for unit, most in self.budget.items())
        if fits and not self.is_used_up:
            number = next(self.numbers)
            self.holds[number] = shard, worst_case
            return {"held": number}
        if self.holds:
            return "wait"
        self.is_used_up = True
        return {"used_up": self.spent}

    def _forfeit(self, shard: str) -> None:
        """What a dead shard had under way may have been billed, so it counts at its worst."""
        lost = [number for number, (holder, _) in self.holds.items() if holder == shard]
        self.spent = _sum([self.spent, *(self.holds.pop(number)[1] for number in lost)])


def _sum(amounts: Iterable[Amount]) -> dict[str, float]:
    all = list(amounts)
    return {unit: sum(amount.get(unit, 0) for amount in all) for unit in UNITS}
