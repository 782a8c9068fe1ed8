name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
          cache: pip
      - uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: models-${{ runner.os }}-${{ hashFiles('kpa_lib/runtime/hub.py') }}
      - if: runner.os == 'Linux'
        run: pip install -c constraints.txt torch --index-url https://download.pytorch.org/whl/cpu
      - run: pip install -c constraints.txt -e ".[dev]"
      - run: ruff check . && ruff format --check . && mypy
        if: runner.os == 'Linux'
      - run: playwright install --with-deps chromium
      - run: kpa analyze data/sample.csv
      - run: pytest
      - run: pytest --float32 -m core
