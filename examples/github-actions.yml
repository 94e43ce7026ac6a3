# Gates each pull request on eval/spec.yaml. Copy this file to .github/workflows/, and set the
# repository variables RAGTRIAL_URL and RAGTRIAL_COMMIT to where ragtrial is installed from.
name: RAG evaluation

on:
  pull_request:
  push:
    branches: [main] # Fills the caches that pull requests start from.

permissions:
  contents: read

jobs:
  evaluate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4

      - uses: actions/cache@v4
        id: binary
        with:
          path: ~/.cargo/bin/ragtrial
          key: ragtrial-binary-${{ runner.os }}-${{ vars.RAGTRIAL_COMMIT }}
      - if: steps.binary.outputs.cache-hit != 'true'
        env:
          URL: ${{ vars.RAGTRIAL_URL }}
          COMMIT: ${{ vars.RAGTRIAL_COMMIT }}
        run: cargo install --locked --git "$URL" --rev "$COMMIT" ragtrial

      - uses: actions/cache/restore@v4
        with:
          path: .ragtrial-cache
          key: ragtrial-calls-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ragtrial-calls-

      - name: Evaluate
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: >
          ragtrial run eval/spec.yaml --out reports/ci --cache .ragtrial-cache
          --require 'faithfulness>=0.8' --require 'answer_rate>=0.9'
          --junit gates.xml --markdown gates.md

      # The steps below run after a failed gate too.
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: .ragtrial-cache
          key: ragtrial-calls-${{ github.run_id }}-${{ github.run_attempt }}

      - if: always() && hashFiles('gates.md') != ''
        run: cat gates.md >> "$GITHUB_STEP_SUMMARY"

      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: ragtrial-report
          path: |
            reports/ci/report.html
            gates.xml
