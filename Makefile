PYTHON ?= python3
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable

.PHONY: all full paper test lint benchmarks clean

all full paper: .venv/base
	$(BIN)/snakemake --cores all $@
	@echo "Open results/index.html, which links every report."

test: .venv/dev
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile
	$(BIN)/lint-imports

benchmarks: .venv/bench
	set -e; for name in games match3 match3_levels knights catan search editing choosing calibration calibration_sweeps latency memory planning paper waiting; do $(BIN)/python benchmarks/$$name.py; done

clean:
	rm -rf .venv .snakemake

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(INSTALL) '.[test,lint,cluster]'
	touch $@ .venv/base

.venv/bench: pyproject.toml | $(BIN)/python
	$(INSTALL) '.[bench]'
	touch $@ .venv/base
