#!/usr/bin/env bash
# Runs the seeded simulations behind the figures in docs/ at full size, and prints the figures.
# Their quick versions run with the other tests.
set -euo pipefail
cd "$(dirname "$0")/.."

# Usage: simulate TITLE PACKAGE TEST_NAME
simulate() {
    echo "== $1"
    cargo test --release --quiet -p "$2" "$3" -- --ignored --nocapture
}

simulate "Coverage of a mean's interval" ragtrial-stats coverage
simulate "Self-preference, and the split of the variance" ragtrial-stats judges::
simulate "False alarms and power of compare" ragtrial-stats false_alarms_and_power
simulate "The rate corrected by labels" ragtrial-stats full_simulation_of_the_corrected_rate
simulate "The corrected rate on RAGTruth" ragtrial full_coverage_on_ragtruth
