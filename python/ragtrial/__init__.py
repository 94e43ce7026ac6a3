"""A RAG evaluation harness whose numbers have error bars, failure counts and a record that replays.

result = ragtrial.run(data=questions, system=answer)
print(result)
result.to_pandas()
"""

from ragtrial._api import compare, load, run, score
from ragtrial._errors import Error, InputError, UnfinishedError
from ragtrial._native import VERSION
from ragtrial._ray import Ray
from ragtrial._results import Comparison, Gate, Result, Summary
from ragtrial._table import Table

__version__: str = VERSION
__all__ = [
    "Comparison",
    "Error",
    "Gate",
    "InputError",
    "Ray",
    "Result",
    "Summary",
    "Table",
    "UnfinishedError",
    "compare",
    "load",
    "run",
    "score",
]
