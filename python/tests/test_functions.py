"""Functions as the system, a judge and a metric."""

import asyncio
import functools
import sys
import threading
from pathlib import Path

import numpy
import pytest
import ragtrial
from bridges import questions, reply, rows, summary

QUESTIONS = questions(8)


def run(system, **more):
    return ragtrial.run(data=QUESTIONS, system=system, **{"judges": "lexical", **more})


def verbatim(claim, contexts):
    return any(claim in context for context in contexts)


async def asynchronous(id):
    await asyncio.sleep(0)
    return reply(id)


class Pipeline:
    def __call__(self, query, top_k=3):
        return self.ask(f"q{query.split('No')[1].split()[0]}")

    def ask(self, id):
        return reply(id)


@pytest.mark.parametrize(
    "system",
    [
        reply,
        asynchronous,
        Pipeline(),
        Pipeline().ask,
        functools.partial(Pipeline(), top_k=1),
        lambda id: asynchronous(id),
        lambda **asked: tuple(reply(asked["id"]).values()),
    ],
)
def test_any_callable_is_a_system(system):
    assert summary(run(system), "faithfulness").mean == 0.75


def test_a_system_may_only_answer_only_retrieve_or_only_generate():
    assert summary(run(lambda question: "1987"), "exact_match").mean == 1
    retriever = run(lambda id: reply(id)["contexts"], set={"generator": "extractive"})
    assert summary(retriever, "faithfulness").mean == 1
    generator = ragtrial.run(
        data=rows(8),
        system=lambda question, contexts: contexts[0]["text"],
        judges="lexical",
        set={"system.role": "generator"},
    )
    assert summary(generator, "faithfulness").mean == 1


def test_calls_are_made_together_up_to_the_concurrency():
    together, under_way, most = threading.Barrier(4, timeout=60), [], []

    def system(id):
        under_way.append(id)
        most.append(len(under_way))
        together.wait()
        under_way.remove(id)
        return reply(id)

    run(system, set={"concurrency": 4})
    assert max(most) == 4


def test_a_judge_and_a_metric_get_error_bars_and_counts_like_any_other():
    async def is_even(id, columns, references):
        assert (references, columns) == (["1987"], {"topic": "桥"})
        return None if id == "q0" else numpy.bool_(int(id[1:]) % 2 == 0)

    data = [{**row, "topic": "桥"} for row in rows(8)]
    result = ragtrial.score(data, judges=[verbatim], metrics=["faithfulness", is_even])
    judged, own = summary(result, "faithfulness"), summary(result, "python:is_even")
    assert (judged.judge, judged.mean) == ("python/verbatim", 0.75)
    assert (own.mean, own.n_ok, own.n_not_applicable) == (pytest.approx(3 / 7), 7, 1)
    assert own.ci_low < own.mean < own.ci_high


@pytest.mark.parametrize("value", [float("nan"), 2, "0.5", [1]])
def test_a_value_that_is_no_score_fails_its_trial(value):
    def odd(id):
        return value if id == "q0" else 1

    result = ragtrial.score(rows(20), judges="lexical", metrics=odd)
    (failed,) = result.to_polars().filter(status="failed").to_dicts()
    assert failed["value"] is None and "not a bool or a number" in failed["reason"]
    assert summary(result, "python:odd").n_failed == 1


def test_an_exception_fails_its_trial_with_the_traceback_and_only_that_is_asked_again(monkeypatch):
    monkeypatch.setenv("INDEX_API_KEY", "hunter2-hunter2")
    asked = []

    def search(id):
        if id in ("q1", "q2") and not Path("mended").exists():
            raise LookupError("<b>索引</b> refused hunter2-hunter2")

    def system(id):
        asked.append(id)
        search(id)
        return reply(id)

    with pytest.raises(ragtrial.UnfinishedError, match="2 of 8 trials failed") as raised:
        run(system)
    result = raised.value.result
    reason = result.table("trials").to_pylist()[1]["reason"]
    assert "LookupError: <b>索引</b>" in reason.splitlines()[0]
    assert "Traceback" in reason and ", in search" in reason
    assert str(Path(ragtrial.__file__).parent) not in reason
    assert summary(result, "faithfulness").n_failed == 2
    assert "<b>" not in result._repr_html_()
    files = [file for file in Path(result.out).iterdir() if file.is_file()]
    assert not any(b"hunter2" in file.read_bytes() for file in files)

    Path("mended").touch()
    asked.clear()
    assert summary(run(system), "faithfulness").mean == 0.75
    assert sorted(asked) == ["q1", "q2"]


@pytest.mark.parametrize("is_async", [False, True])
def test_neither_exit_nor_a_call_that_never_returns_ends_the_run(is_async):
    def system(id):
        if id == "q0":
            sys.exit(1)
        if id == "q1":
            return asyncio.Event().wait() if is_async else threading.Event().wait()
        return reply(id)

    async def awaited(id):
        returned = system(id)
        return await returned if id == "q1" else returned

    settings = {"system.timeout": 3, "max_failure_rate": 0.5}
    trials = run(awaited if is_async else system, set=settings).table("trials").to_pylist()
    assert "SystemExit" in trials[0]["reason"] and "within 3 s" in trials[1]["reason"]
    assert [trial["status"] for trial in trials[2:]] == ["ok"] * 6


def test_a_replay_calls_no_function_and_needs_none():
    calls = []

    def counted(function):
        return functools.wraps(function)(lambda **given: calls.append(1) or function(**given))

    def short(answer):
        return len(answer) < 99

    functions = {"judges": counted(verbatim), "metrics": ["faithfulness", counted(short)]}
    first = run(counted(reply), **functions, out="first")
    assert len(calls) == 3 * 8
    assert run(counted(reply), **functions, replay="first", out="second").summary == first.summary
    assert len(calls) == 3 * 8
    assert ragtrial.run("first/spec.yaml", replay="first", out="third").summary == first.summary
    with pytest.raises(ragtrial.InputError, match="is a Python function, and none was given"):
        ragtrial.run("first/spec.yaml", out="fourth")


def test_a_changed_function_is_asked_anew_even_in_the_same_folder():
    for year, mean in [("1987", 1), ("1999", 0)]:
        result = run(lambda question, year=year: year, out="out")
        assert summary(result, "exact_match").mean == mean


def test_an_object_that_was_built_again_gets_a_folder_of_its_own():
    class Chain:
        def __init__(self, year):
            self.year = year

    def system_of(chain):
        return lambda question: chain.year

    right, wrong = Chain("1987"), Chain("1999")
    results = [run(system_of(chain)) for chain in (right, wrong, right)]
    assert [summary(result, "exact_match").mean for result in results] == [1, 0, 1]
    assert results[0].out == results[2].out != results[1].out


def test_another_judge_does_not_ask_the_system_again():
    asked = []

    def system(id):
        asked.append(id)
        return reply(id)

    run(system)
    assert summary(run(system, judges=verbatim), "faithfulness").mean == 0.75
    assert len(asked) == 8


def test_a_function_that_cannot_be_called_is_refused_before_any_call():
    with pytest.raises(ragtrial.InputError, match="takes `gold`(.|\n)*references"):
        ragtrial.score(rows(2), metrics=lambda answer, gold: 1)
    with pytest.raises(ragtrial.InputError, match="two functions are named"):
        ragtrial.score(rows(2), metrics=[lambda answer: 1, lambda answer: 0])
    with pytest.raises(ragtrial.InputError, match="is not a function"):
        run("http://127.0.0.1:8000")
    assert not Path("reports").exists()
