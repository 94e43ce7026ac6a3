#!/usr/bin/env bash
# Installs into target/tools what the optional tests and the Python checks need: a virtual
# environment, a link to Chromium, PostgreSQL, Redis, SeaweedFS and llama.cpp's server from
# conda-forge, and SmolLM2 converted to GGUF. Needs python3 and micromamba. As root, it installs
# Debian's Chromium if there is none, and puts the stores under /opt, where the user that runs
# PostgreSQL can read them.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=target/tools
mkdir -p "$tools"

[ -x "$tools/venv/bin/pip" ] || python3 -m venv "$tools/venv"
"$tools/venv/bin/pip" install --quiet --requirement scripts/requirements.txt \
    --requirement python/tests/requirements.txt

browser() { command -v chromium || command -v chromium-browser || command -v google-chrome; }
if ! browser >/dev/null && [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends chromium
fi
if browser >/dev/null; then
    ln -sf "$(browser)" "$tools/chromium"
elif [ ! -x "$tools/chromium" ]; then
    echo "the browser test needs Chromium: install it, or link $tools/chromium to it" >&2
fi

stores=$PWD/$tools/stores
[ "$(id -u)" != 0 ] || stores=/opt/ragtrial-test-stores
if ! ls "$stores"/bin/{postgres,redis-server,weed} >/dev/null 2>&1; then
    (umask 022 && micromamba create --quiet --yes --prefix "$stores" --channel conda-forge \
        postgresql redis-server seaweedfs)
fi
[ -e "$tools/stores" ] || ln -sfn "$stores" "$tools/stores"

if [ ! -x "$tools/llama/bin/llama-server" ]; then
    micromamba create --quiet --yes --prefix "$PWD/$tools/llama" --channel conda-forge \
        'llama.cpp=*=cpu*'
fi
if [ ! -f "$tools/smollm2.gguf" ]; then
    "$tools/venv/bin/python" scripts/llama_to_gguf.py HuggingFaceTB/SmolLM2-135M-Instruct \
        "$tools/smollm2.gguf.partial"
    mv "$tools/smollm2.gguf.partial" "$tools/smollm2.gguf"
fi
