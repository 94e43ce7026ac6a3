#!/usr/bin/env bash
# Installs into target/tools what the optional tests and the Python checks need: a virtual
# environment, llama.cpp's server from conda-forge, and SmolLM2 converted to GGUF.
# Needs python3 and micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=target/tools
mkdir -p "$tools"

[ -x "$tools/venv/bin/pip" ] || python3 -m venv "$tools/venv"
"$tools/venv/bin/pip" install --quiet --requirement scripts/requirements.txt

if [ ! -x "$tools/llama/bin/llama-server" ]; then
    micromamba create --quiet --yes --prefix "$PWD/$tools/llama" --channel conda-forge \
        'llama.cpp=*=cpu*'
fi
if [ ! -f "$tools/smollm2.gguf" ]; then
    "$tools/venv/bin/python" scripts/llama_to_gguf.py HuggingFaceTB/SmolLM2-135M-Instruct \
        "$tools/smollm2.gguf.partial"
    mv "$tools/smollm2.gguf.partial" "$tools/smollm2.gguf"
fi
