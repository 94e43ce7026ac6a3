"""The executor, on a cluster of two nodes on this machine."""

import os
import secrets
import signal
import sys
import threading
import time
from pathlib import Path

import pytest
import ragtrial
import ray
from bridges import REPOSITORY, questions, reply, rows, summary
from ray.cluster_utils import Cluster

sys.path.append(str(REPOSITORY / "scripts"))
from mock_judge import MockJudge

TIMELESS = ("trials", "retrieved", "claims", "scores", "summary", "slices")


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with pytest.MonkeyPatch.context() as patch:
        # Given none, Ray would write one to the user's home.
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
        patch.setenv("PYTHONPATH", str(Path(__file__).parent))
        node = {"num_cpus": 1, "object_store_memory": 100 << 20}
        cluster = Cluster(True, head_node_args={**node, "include_dashboard": False})
        try:
            cluster.add_node(**node)
            ray.init(cluster.address)
            yield
        finally:
            ray.shutdown()
            cluster.shutdown()


def mock(judge, **keys):
    return {"models.mock": {"provider": "openai", "model": "m", "base_url": judge.start(), **keys}}


def assert_same_tables(ours, theirs):
    for name in TIMELESS:
        assert ours.table(name).to_pylist() == theirs.table(name).to_pylist(), name
    for name in ("calls", "usage"):
        ours_timeless, theirs_timeless = (
            r.to_polars(name).drop("^latency.*$") for r in (ours, theirs)
        )
        assert ours_timeless.equals(theirs_timeless), name


def test_with_a_worker_killed_half_way_and_results_on_s3_the_tables_are_those_of_one_process(
    s3_server, tmp_path, monkeypatch
):
    for name, value in {**s3_server, "HF_HOME": str(tmp_path / "caller")}.items():
        monkeypatch.setenv(name, value)
    log, armed = tmp_path / "asked", tmp_path / "armed"

    def system(id, run):
        if "WORKER" in os.environ:
            with log.open("a") as file:
                print(id, run, ray.get_runtime_context().get_node_id(), file=file)
        if id == "q40" and run == 1 and armed.exists():
            armed.unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return reply(id)

    def run(**more):
        settings = {**models, "runs": 2, "concurrency": 2}
        return ragtrial.run(data=questions(80), system=system, judges="mock", set=settings, **more)

    models = mock(MockJudge(0.02))
    alone = run(out="alone")
    armed.touch()
    variables = {**s3_server, "HF_HOME": str(tmp_path / "workers"), "WORKER": "1"}
    executor = ragtrial.Ray(4, options={"runtime_env": {"env_vars": variables}})
    merged = run(out="s3://runs/job", executor=executor)

    assert not armed.exists()
    assert_same_tables(merged, alone)
    assert_same_tables(ragtrial.load("s3://runs/job"), alone)
    asked = [line.split() for line in log.read_text().splitlines()]
    assert len({node for _, _, node in asked}) == 2
    # Only the calls under way were made again.
    assert 160 < len(asked) <= 160 + 2


def test_a_worker_loads_a_model_once_for_all_its_shards(tmp_path):
    loads, loaded = tmp_path / "loads", {}

    def judge(claim, contexts):
        if loaded.setdefault("model", token := object()) is token:
            with loads.open("a") as file:
                print(os.getpid(), file=file)
        return claim in contexts

    result = ragtrial.score(rows(16), judges=judge, executor=ragtrial.Ray(8))
    assert summary(result, "faithfulness").mean == 0.75
    workers = loads.read_text().split()
    assert len(workers) == len(set(workers)) < 8


def test_the_budget_holds_for_the_whole_job_and_across_calls():
    judge = MockJudge(0.01)
    models = mock(judge)

    def score(calls, shards=None):
        settings = {**models, "budget.calls": calls}
        return ragtrial.score(rows(40), judges="mock", set=settings, executor=ragtrial.Ray(shards))

    for _ in range(2):
        with pytest.raises(ragtrial.UnfinishedError, match="25 of 25 calls"):
            score(25, shards=4)
        assert judge.traffic.requests == 25
    with pytest.raises(ragtrial.InputError, match="a run of 4 shards"):
        score(40, shards=3)
    assert summary(score(40), "faithfulness").mean == 0.75
    assert judge.traffic.requests == 40


def test_a_rate_limit_holds_for_the_whole_job():
    judge = MockJudge()
    settings = mock(judge, requests_per_minute=600)
    began = time.perf_counter()
    ragtrial.score(rows(60), judges="mock", set=settings, executor=ragtrial.Ray())
    # A slow machine only makes this more true.
    assert judge.traffic.last_reply - began >= 59 / 10
    assert judge.traffic.requests == 60


def test_a_shard_that_keeps_dying_is_named():
    def system(id):
        return os._exit(1) if id == "q1" else reply(id)

    with pytest.raises(ragtrial.UnfinishedError, match="shard 2/2 was lost"):
        executor = ragtrial.Ray(2, retries=1)
        ragtrial.run(data=questions(4), system=system, judges="lexical", executor=executor)


def test_a_function_that_cannot_travel_says_what_to_do():
    lock = threading.Lock()
    with pytest.raises(ragtrial.InputError, match="inside the function"):
        ragtrial.score(rows(4), judges=lambda claim: lock.locked(), executor=ragtrial.Ray())
