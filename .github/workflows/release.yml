# A tag such as v0.1.0 drafts a release with a binary and a wheel for each platform.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: The tag names the version
        if: github.ref_type == 'tag'
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          rust-version: ${{ env.RUSTUP_TOOLCHAIN }}
          arguments: --workspace

  build:
    needs: check
    strategy:
      fail-fast: false
      matrix:
        kind: [binary, wheel]
        platform:
          # The oldest Ubuntu, so that the binary loads on most systems.
          - {runner: ubuntu-22.04, name: linux-x86_64}
          - {runner: ubuntu-22.04-arm, name: linux-aarch64}
          - {runner: macos-14, name: macos-aarch64}
          - {runner: windows-2022, name: windows-x86_64}
    runs-on: ${{ matrix.platform.runner }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"

      - if: matrix.kind == 'binary'
        env:
          PLATFORM: ${{ matrix.platform.name }}
          CARGO_PROFILE_RELEASE_STRIP: symbols
        run: |
          cargo install --locked --path harness/ragtrial --root staged --config python/profile.toml
          cp LICENSE-* README.md staged/bin
          mkdir dist
          tar --create --gzip --file "dist/ragtrial-$PLATFORM.tar.gz" --directory staged/bin .
          PATH="$PWD/staged/bin:$PATH" scripts/try-install.sh

      - if: matrix.kind == 'wheel'
        uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          manylinux: "2_28"
          args: --release --out dist
      - if: matrix.kind == 'wheel'
        run: |
          pip install --no-index dist/*.whl
          scripts/try-install.sh --wheel

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.kind }}-${{ matrix.platform.name }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        working-directory: dist
        run: |
          sha256sum ragtrial* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*
