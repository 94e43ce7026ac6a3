#!/usr/bin/env bash
# Fuzzes each parser in turn. Needs the nightly compiler, cargo-fuzz, a C++ compiler and python3.
# Usage: scripts/fuzz.sh [SECONDS [TARGET...]], by default 60 seconds for every target.
set -euo pipefail
cd "$(dirname "$0")/../fuzz"
seconds=${1:-60}
targets=${*:2}

# The versions that the command is built with are the ones to test.
cp ../Cargo.lock .

# The tests have a row of each benchmark, and libFuzzer reads only ASCII dictionaries.
mkdir -p corpus/benchmarks
python3 - ../harness/data/tests/datasets/layouts.json <<'PYTHON'
import json, pathlib, sys
for name, row in json.loads(pathlib.Path(sys.argv[1]).read_bytes()).items():
    pathlib.Path("corpus/benchmarks", name).write_text(json.dumps(row))
for words in pathlib.Path("dictionaries").iterdir():
    escaped = words.read_text("latin-1").encode("ascii", "backslashreplace")
    pathlib.Path("corpus", words.name).write_bytes(escaped)
PYTHON

failed=()
for target in ${targets:-$(cargo +nightly fuzz list)}; do
    case $target in
        sentences | claims | citations | quantities) seeds=text words=text ;;
        *) seeds=$target words=data ;;
    esac
    echo "== $target"
    mkdir -p "corpus/$target"
    # Our parsers have no unsafe code for a sanitizer to watch.
    cargo +nightly fuzz run --sanitizer none --codegen-units 4 "$target" \
        "corpus/$target" "seeds/$seeds" -- -dict="corpus/$words.dict" \
        -max_total_time="$seconds" -timeout=10 -verbosity=0 -print_final_stats=1 ||
        failed+=("$target")
done
if ((${#failed[@]})); then
    echo "failed: ${failed[*]}; the inputs are in fuzz/artifacts" >&2
    exit 1
fi
