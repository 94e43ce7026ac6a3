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

run hotpotqa hotpotqa hotpotqa/hotpot_dev_distractor_500.json
run squad2 squad2 squad2/dev-v2.0-16-articles.json
run ragtruth ragtruth-lexical ragtruth --set dataset.sample=null --set 'judges=[lexical]'
run ragtruth ragtruth ragtruth
