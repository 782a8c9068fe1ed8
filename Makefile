PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: setup demo test lint lab notebooks benchmarks

setup: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable ".[dev]"
	touch $@

demo: setup
	mkdir -p data/outputs
	$(BIN)/kpa analyze data/sample.csv
	$(BIN)/kpa analyze data/sample.csv --out data/outputs/demo.html
	$(BIN)/kpa analyze data/sample.csv --by none --out data/outputs/demo.png

test: setup
	command -v chromium >/dev/null || $(BIN)/playwright install chromium
	$(BIN)/pytest
	$(BIN)/pytest --float32 -m core -k "not real_judgment"

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: setup
	$(BIN)/jupyter lab notebooks

notebooks: setup
	$(BIN)/python notebooks/rebuild.py

benchmarks: setup
	$(PIP) --editable ".[benchmarks]"
	$(BIN)/python -m benchmarks.speed
