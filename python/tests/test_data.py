"""What goes in, and what comes out."""

import datetime
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pandas
import polars
import pyarrow
import pytest
import ragtrial
from bridges import REPOSITORY, rows, summary
from ragtrial.testing import assert_gates

ROWS = rows(8)
COLUMNS = {name: [row[name] for row in ROWS] for name in ROWS[0]}


def score(data=ROWS, **more):
    return ragtrial.score(data, judges=["lexical"], **more)


@pytest.mark.parametrize(
    "data",
    [
        iter(ROWS),
        COLUMNS,
        pandas.DataFrame(ROWS),
        pandas.DataFrame(ROWS).set_index("id"),
        pyarrow.table(COLUMNS).to_pandas(),
        polars.DataFrame(ROWS),
        polars.LazyFrame(ROWS),
        pyarrow.table(COLUMNS),
        pyarrow.table(COLUMNS).to_reader(),
    ],
    ids=lambda data: type(data).__name__,
)
def test_every_kind_of_data_scores_as_its_file_does(data):
    Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in ROWS))
    result, of_file = score(data), score("rows.jsonl")
    assert summary(result, "faithfulness").mean == 0.75
    assert result.table().to_pylist() == of_file.table().to_pylist()


def test_a_missing_cell_of_a_frame_is_no_answer_and_not_the_text_nan():
    frame = pandas.DataFrame(ROWS).assign(day=datetime.datetime(2024, 3, 5), 主题="桥")
    frame.loc[0, "answer"], frame.loc[1, "day"] = None, pandas.NaT
    trials = score(frame).table("trials").to_pylist()
    assert trials[0]["answer"] is None
    assert json.loads(trials[0]["columns"]) == {"day": "2024-03-05T00:00:00", "主题": "桥"}


@pytest.mark.parametrize(
    "data, saying",
    [
        ([], "no rows"),
        (3, "is not data"),
        (["a question"], "row 1 of the data is a str"),
        (ROWS[0], "put a single row in a list"),
        ([ROWS[0], {**ROWS[1], "blob": object()}], "row 2 of the data, column 'blob'"),
        ([ROWS[0], {**ROWS[1], "answer": "\ud800"}], "row 2 of the data, column 'answer'"),
        ([ROWS[0], {**ROWS[1], "answerable": "perhaps"}], "line 2"),
        (pandas.DataFrame([["a", "b"]], columns=["question"] * 2), "two columns"),
    ],
)
def test_bad_data_is_an_error_that_says_where(data, saying):
    with pytest.raises(ragtrial.InputError, match=saying):
        score(data)


def test_every_table_reads_alike_in_each_library():
    result = score()
    for name in ("trials", "claims", "scores", "summary", "retrieved", "calls"):
        table, stored = result.table(name), polars.read_parquet(f"{result.out}/{name}.parquet")
        assert table.to_pylist() == stored.to_dicts() == pyarrow.table(table).to_pylist()
        assert result.to_polars(name).equals(stored)
        assert result.to_pandas(name).shape == stored.shape == (len(table), len(table.columns))
    assert pickle.loads(pickle.dumps(result)).to_arrow().equals(result.to_arrow())
    with pytest.raises(ragtrial.InputError, match="name one of trials"):
        result.table("trails")


def test_a_spec_runs_from_a_file_or_a_dict_and_loads_again_without_writing():
    result = ragtrial.run(REPOSITORY / "configs/offline.yaml")
    assert Path(result.out) == Path("reports/offline")
    spec = {
        "dataset": REPOSITORY / "datasets/sample/questions.jsonl",
        "retriever": {"kind": "bm25"},
        "generator": "extractive",
        "judges": ["lexical"],
    }
    assert ragtrial.run(spec, set={"retriever.top_k": 3, "runs": 3}).summary == result.summary
    files = {file: file.stat().st_mtime_ns for file in Path(result.out).rglob("*")}
    assert ragtrial.load(result.out).summary == result.summary
    assert files == {file: file.stat().st_mtime_ns for file in Path(result.out).rglob("*")}
    with pytest.raises(ragtrial.InputError, match="retriever"):
        ragtrial.run({**spec, "retreiver": "bm25"})
    with pytest.raises(ragtrial.InputError, match="functions as `system`"):
        ragtrial.run({**spec, "system": print})


def test_data_takes_the_place_of_a_specs_dataset():
    result = ragtrial.run(REPOSITORY / "configs/offline.yaml", data=ROWS)
    assert summary(result, "answer_rate").n_questions == 8


def test_compare_finds_a_drop_and_its_gates_can_be_asserted():
    good = rows(40)
    base, new = score(good), score([{**row, "answer": "It opened in 1999."} for row in good])
    comparison = ragtrial.compare(base, new, max_drop={"faithfulness": 0.1})
    row = comparison.to_polars().filter(metric="faithfulness").row(0, named=True)
    assert (row["difference"], row["lost"], row["verdict"]) == (-0.75, 30, "worse")
    assert "worse" in repr(comparison)
    with pytest.raises(AssertionError, match="faithfulness.*-0.750"):
        assert_gates(comparison)
    assert_gates(ragtrial.compare(new, base, gate=True))
    with pytest.raises(ragtrial.InputError):
        ragtrial.compare(base, score())


def test_a_result_whose_folder_was_replaced_is_not_compared_in_its_name():
    first = score(out="out")
    second = score([{**row, "answer": "No."} for row in ROWS], out="out")
    assert summary(first, "faithfulness").mean == 0.75
    with pytest.raises(ragtrial.InputError, match="a later run replaced it"):
        ragtrial.compare(first, second)


def test_a_failed_gate_raises_only_when_asserted_and_shows_its_interval():
    result = score(require="faithfulness>=0.7")
    assert_gates(result, "answer_rate>=1")
    with pytest.raises(AssertionError, match=r"1 of 2 gates(.|\n)*>=0.8 .* got 0.750 \[0\."):
        assert_gates(result, "faithfulness>=0.8")
    failed = score(require=["faithfulness>=0.9"])
    with pytest.raises(AssertionError, match=">=0.9"):
        assert_gates(failed.out)
    with pytest.raises(AssertionError, match="no gate"):
        assert_gates(score())
    with pytest.raises(ragtrial.InputError, match="faithfulness"):
        assert_gates(score(), "faithfullness>=0.5")


def test_the_library_imports_only_the_standard_one():
    script = f"import ragtrial; print(len(ragtrial.score({ROWS}, judges='lexical').table()))"
    Path("ragtrial").symlink_to(Path(ragtrial.__file__).parent)
    printed = subprocess.check_output([sys.executable, "-S", "-c", script], text=True)
    assert int(printed) == len(score().table())
