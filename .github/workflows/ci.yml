name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  oldest: # Debian 12 has git 2.39.
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory "$PWD" && .ci/run

  newest: # The runner's git follows each release.
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - run: .ci/run

  # The jobs below have not been run yet. The test suite needs Linux, so the other systems get the
  # smoke test, which the suite runs too.
  smoke:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install --constraint requirements.lock .
      - run: python -I scripts/smoke.py
        shell: bash # On Windows this is Git's, which the agent's hook needs.

  action: # Where python3 is too old, and where some dependencies have no wheels.
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - uses: ./actions/openlore-drift
        with:
          comment: "false"
