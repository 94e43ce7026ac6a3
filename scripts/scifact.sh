#!/usr/bin/env bash
# Runs the experiments behind the SciFact table in docs/retrieval.md into reports/scifact.
# Usage: scripts/scifact.sh FOLDER, where FOLDER holds SciFact in BEIR's layout.
set -euo pipefail
data=$(realpath "${1:?name the folder that holds SciFact}")
cd "$(dirname "$0")/.."
ragtrial=${RAGTRIAL:-target/release/ragtrial}
model=local/sentence-transformers/all-MiniLM-L6-v2

"$ragtrial" run configs/scifact.yaml --out "${OUT:-reports/scifact}" --set "dataset.path=$data" \
    --set "arms.graph.retriever={kind: graph}" \
    --set "arms.hybrid.retriever={kind: hybrid, model: $model}" \
    --set "arms.reciprocal.retriever={kind: hybrid, model: $model, fusion: reciprocal-rank}" \
    "${@:2}"
