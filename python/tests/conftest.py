import os
import socket
import subprocess

import pytest
from bridges import REPOSITORY, eventually

# Ray reads these as it is imported. They keep it on loopback, on Linux too, and report nothing.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory):
    """The variables that lead to a SeaweedFS with the bucket `runs`."""
    if not (REPOSITORY / "target/tools/stores/bin/weed").exists():
        assert "CI" not in os.environ, "this test needs SeaweedFS"
        pytest.skip("needs the tools of scripts/install-test-tools.sh")
    folder = tmp_path_factory.mktemp("s3")
    port = next(p for p in range(9000, 9800, 8) if all(map(is_free, range(p, p + 8))))
    command = [REPOSITORY / "scripts/start-store.sh", "s3", folder, str(port)]
    with (folder / "log").open("w") as log, subprocess.Popen(command, stderr=log) as server:
        try:
            eventually(lambda: (folder / "ready").exists() or server.poll() is not None)
            assert server.poll() is None, (folder / "log").read_text()
            yield {
                "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
                "AWS_ACCESS_KEY_ID": "test-key",
                "AWS_SECRET_ACCESS_KEY": "test-password",
            }
        finally:
            server.kill()


def is_free(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0
