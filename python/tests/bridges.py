"""An experiment of any size, in which every fourth answer has a wrong year."""

import time
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]


def rows(count):
    return [
        {
            "id": f"q{number}",
            "question": f"When did bridge No{number} open?",
            "contexts": [f"Bridge No{number} opened in 1987."],
            "answer": f"Bridge No{number} opened in {1999 if number % 4 == 3 else 1987}.",
            "references": ["1987"],
        }
        for number in range(count)
    ]


def questions(count):
    return [{key: row[key] for key in ("id", "question", "references")} for row in rows(count)]


def reply(id):
    row = rows(int(id[1:]) + 1)[-1]
    return {"answer": row["answer"], "contexts": row["contexts"]}


def summary(result, metric):
    (row,) = [row for row in result.summary if row.metric == metric]
    return row


def eventually(is_so):
    """The limit is only there to end a test that would hang."""
    deadline = time.monotonic() + 120
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)
