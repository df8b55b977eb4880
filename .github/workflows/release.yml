# Builds a draft release from a version tag. Only the Linux x86-64 binary has ever been run.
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
  build:
    name: Build ${{ matrix.platform }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    permissions:
      contents: read
    strategy:
      matrix:
        include:
          - { platform: linux-x86_64, os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { platform: linux-aarch64, os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { platform: macos-x86_64, os: macos-latest, target: x86_64-apple-darwin }
          - { platform: macos-aarch64, os: macos-latest, target: aarch64-apple-darwin }
          - { platform: windows-x86_64, os: windows-2025, target: x86_64-pc-windows-msvc }
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95.0 --profile minimal --target "$TARGET" && rustup default 1.95.0
      - run: python3 src/packaging/package.py --build "$PLATFORM"
      - uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
        with:
          name: ${{ matrix.platform }}
          path: |
            target/${{ matrix.target }}/dist/chock
            target/${{ matrix.target }}/dist/chock.exe

  draft:
    name: Pack the binaries and draft the release
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write # to create the release
    steps:
      - uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683 # v4.2.2
        with:
          persist-credentials: false
      - uses: actions/download-artifact@d3f86a106a0bac45b974a628896c90dbdf5c8093 # v4.3.0
        with:
          path: binaries
      - run: |
          for file in binaries/*/chock*; do set -- "$@" --binary "$(basename "$(dirname "$file")")=$file"; done
          python3 src/packaging/package.py "$@"
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes target/packages/*
        env:
          GH_TOKEN: ${{ github.token }}
