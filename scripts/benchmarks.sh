#!/usr/bin/env bash
# Runs the experiments behind docs/benchmarks.md into reports/benchmarks.
# Usage: scripts/benchmarks.sh DATA, where DATA holds the public benchmarks named below.
set -euo pipefail
data=$(realpath "${1:?name the folder that holds the benchmarks}")
cd "$(dirname "$0")/.."
ragtrial=${RAGTRIAL:-target/release/ragtrial}

run() {
    local config=$1 name=$2 path=$3
    shift 3
    echo "== $name"
    "$ragtrial" run "configs/$config.yaml" --out "reports/benchmarks/$name" \
        --set "dataset.path=$data/$path" "$@"
}

run hotpotqa hotpotqa hotpotqa/hotpot_dev_distractor_500.json --set 'judges=[self, nli]'
run squad2 squad2 squad2/dev-v2.0-16-articles.json

score() {
    local name=$1 path=$2
    shift 2
    echo "== $name"
    "$ragtrial" score "$data/$path" --out "reports/benchmarks/$name" "$@"
}

score cmrc cmrc2018/cmrc2018_dev.json --set generator=extractive
score rgb-zh rgb/zh_refine.json --set retriever=bm25 --set generator=extractive
score rgb-zh-rejection rgb/zh_refine.json --set dataset.split=rejection --set retriever=bm25 \
    --set generator=extractive
