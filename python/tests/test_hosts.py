"""The package in a terminal, a notebook and the frameworks' examples."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import ragtrial
from bridges import REPOSITORY, eventually
from jupyter_client.manager import start_new_kernel

COMMAND = Path(sys.executable).with_name("ragtrial")
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(__file__).parent)}
# The fourth question waits for the file `go`.
SCRIPT = """
import asyncio, pathlib, bridges, ragtrial

async def system(id):
    with open("asked", "a") as file:
        print(id, file=file)
    while id == "q3" and not pathlib.Path("go").exists():
        await asyncio.sleep(0.02)
    return bridges.reply(id)

ragtrial.run(data=bridges.questions(8), system=system, judges="lexical", set={"concurrency": 1})
"""


def asked():
    return Path("asked").read_text().split() if Path("asked").exists() else []


def start(*command):
    return subprocess.Popen(
        command,
        env=ENVIRONMENT,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job would pass on that it ignores the signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_keeps_the_answered_calls_and_a_second_leaves_at_once(presses):
    with start(sys.executable, "-c", SCRIPT) as process:
        eventually(lambda: len(asked()) == 4)
        process.send_signal(signal.SIGINT)
        assert any("stopping" in line for line in process.stderr)
        if presses == 2:
            process.send_signal(signal.SIGINT)
        else:
            Path("go").touch()
        assert "KeyboardInterrupt" in process.stderr.read()
    assert (process.returncode, len(asked())) == (-signal.SIGINT, 4)
    Path("go").touch()
    subprocess.run([sys.executable, "-c", SCRIPT], env=ENVIRONMENT, check=True)
    assert len(asked()) == {1: 8, 2: 9}[presses] and len(set(asked())) == 8


def test_a_notebook_can_interrupt_a_run_resume_it_and_show_its_summary():
    manager, client = start_new_kernel(env=ENVIRONMENT, startup_timeout=120)
    try:
        client.execute(SCRIPT, stop_on_error=False)
        eventually(lambda: len(asked()) == 4)
        manager.interrupt_kernel()
        while "stopping" not in client.get_iopub_msg(timeout=120)["content"].get("text", ""):
            pass
        Path("go").touch()
        assert client.get_shell_msg(timeout=120)["content"]["ename"] == "KeyboardInterrupt"

        messages = []
        cell = f"import asyncio\nawait asyncio.sleep(0)\n{SCRIPT}"
        client.execute_interactive(cell, output_hook=messages.append, timeout=120)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    (shown,) = [m["content"]["data"] for m in messages if m["msg_type"] == "execute_result"]
    assert all("faithfulness (lexical)" in shown[kind] for kind in ("text/plain", "text/html"))
    assert len(asked()) == 8


def test_the_command_runs_from_an_empty_folder_with_its_exit_statuses():
    def status(*arguments):
        return subprocess.run([COMMAND, *arguments], check=False).returncode

    assert status("init") == status("run", "configs/offline.yaml") == 0
    assert status("query", "reports/offline", "SELECT count(*) FROM trials") == 0
    assert status("report", "reports/offline", "--require", "exact_match>=1") == 1
    assert status("run", "absent.yaml") == status("--no-such-flag") == 2
    version = subprocess.check_output([sys.executable, "-m", "ragtrial", "--version"], text=True)
    assert version == f"ragtrial {ragtrial.__version__}\n"


@pytest.mark.parametrize("framework", ["langchain", "llama_index"])
def test_the_example_of_a_framework_retrieves_and_answers(framework):
    subprocess.run([COMMAND, "init"], check=True)
    subprocess.run([sys.executable, REPOSITORY / f"examples/with_{framework}.py"], check=True)
    (folder,) = Path("reports").iterdir()
    rows = {row.metric: row for row in ragtrial.load(folder).summary}
    assert all(row.n_failed == 0 for row in rows.values())
    # Three passages drawn blindly would find under a fifth.
    assert rows["recall@3"].mean > 0.5
    assert rows["faithfulness"].mean > 0.8
