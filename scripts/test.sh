#!/usr/bin/env bash
# Runs the tests: those in Rust, and then those in Python against a wheel that it builds.
set -euo pipefail
cd "$(dirname "$0")/.."
venv=target/tools/venv

cargo test --release --config .ci/profile.toml

[ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --requirement python/tests/requirements.txt
# This profile takes the place of the wheel's own, so that what was just compiled serves again.
rm -rf target/tools/wheel
"$venv/bin/maturin" build --release --config .ci/profile.toml --interpreter "$venv/bin/python" \
    --compatibility linux --out target/tools/wheel
"$venv/bin/pip" install --quiet --force-reinstall --no-deps target/tools/wheel/*.whl
"$venv/bin/pytest"
