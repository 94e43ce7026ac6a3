"""Gates as assertions, for pytest and unittest."""

from ragtrial._api import Location, folder_of, load
from ragtrial._results import Comparison, Gate, Result, gates_of
from ragtrial._task import execute

__all__ = ["assert_gates"]


def assert_gates(found: Result | Comparison | Location, *rules: str) -> None:
    """Fails unless its own gates and these `rules`, such as `"faithfulness>=0.8"`, all pass.

    Having no gate at all fails too, since such a test could never catch anything.
    """
    __tracebackhide__ = True
    if not isinstance(found, Result | Comparison):
        found = load(found)
    gates = list(found.gates)
    if rules and isinstance(found, Comparison):
        raise TypeError("a comparison takes no rules: give `compare` `gate` or `max_drop`")
    if rules and isinstance(found, Result):
        tested = execute({"load": {"folder": folder_of(found), "require": rules}})
        gates += [gate for gate in gates_of(tested) if gate not in gates]
    if not gates:
        raise AssertionError("there is no gate to assert: name one, such as 'faithfulness>=0.8'")
    failed = [_line(gate) for gate in gates if not gate.passed]
    if failed:
        lines = "\n".join(failed)
        raise AssertionError(f"{len(failed)} of {len(gates)} gates failed in {found.out}\n{lines}")


def _line(gate: Gate) -> str:
    judge = f", judge {gate.judge}" if gate.judge else ""
    value = "no value" if gate.value is None else f"{gate.value:.3f}"
    interval = " [{:.3f}, {:.3f}]".format(*gate.interval) if gate.interval else ""
    reason = f": {gate.reason}" if gate.reason else ""
    return f"  {gate.rule} (arm {gate.arm}{judge}) got {value}{interval}{reason}"
