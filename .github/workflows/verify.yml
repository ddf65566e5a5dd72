name: verify

on: [push, pull_request]

permissions:
  contents: read

jobs:
  pip:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v7
      # The container's user does not own the checkout, and one test installs from it by a git URL.
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
      - uses: actions/upload-artifact@v7
        with:
          name: book
          path: book/_build/html

  conda:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          environment-file: environment.yml
      - run: verify check
        shell: bash -el {0}
