name: verify

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - name: Install verify
        env:
          VERIFY_SOURCE: ${{ vars.VERIFY_SOURCE }}
        run: pip install "${VERIFY_SOURCE:?Set the repository variable VERIFY_SOURCE, as README.md says}"
      - run: verify check .
      - run: verify book .
      - uses: actions/upload-artifact@v7
        with:
          name: book
          path: book/_build/html
