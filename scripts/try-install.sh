#!/usr/bin/env bash
# Tries the `ragtrial` on the path in an empty folder. With --wheel, it also tries the library of
# the `python` on the path, and requires that it takes under 100 MB.
set -euo pipefail
folder=$(mktemp -d)
trap 'cd / && rm -rf "$folder"' EXIT
cd "$folder"

ragtrial init
ragtrial run configs/offline.yaml
ragtrial query reports/offline 'SELECT count(*) FROM trials'
[ "${1:-}" != --wheel ] || python - <<'PYTHON'
from importlib.metadata import files

import ragtrial

assert ragtrial.run("configs/offline.yaml").summary == ragtrial.load("reports/offline").summary
megabytes = sum(file.locate().stat().st_size for file in files("ragtrial")) / 1e6
print(f"{megabytes:.0f} MB installed")
assert megabytes < 100
PYTHON
