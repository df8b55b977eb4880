# Builds a draft release from a version tag. The macOS and Windows binaries have never been run.
name: release

on:
  push:
    tags: ["v*"]

permissions: {}

concurrency:
  group: release-${{ github.ref }}

defaults:
  run:
    shell: bash

jobs:
  draft:
    name: Create the draft
    runs-on: ubuntu-latest
    permissions:
      contents: write # to create the release
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}

  build:
    name: Build on ${{ matrix.os }}
    needs: draft
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    permissions:
      contents: write # to upload to the release
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95.0 --profile minimal && cargo +1.95.0 install --locked --path . --root dist
      - name: Pack it, with its checksum
        run: |
          archive="chock-$GITHUB_REF_NAME-$RUNNER_OS-$RUNNER_ARCH.tar.gz"
          cp LICENSE README.md dist/bin/
          tar -czf "$archive" -C dist/bin .
          (sha256sum "$archive" || shasum -a 256 "$archive") >"$archive.sha256"
      - run: gh release upload "$GITHUB_REF_NAME" chock-*.tar.gz*
        env:
          GH_TOKEN: ${{ github.token }}
