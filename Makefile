PYTHON ?= python3
BIN = .venv/bin
PIP = $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile
INSTALL = $(PIP) --editable
# On every core, where pip would use one. Some libraries ship files that are not meant to compile.
COMPILE = $(BIN)/python -m compileall -qq -j 0 .venv/lib core plugins || true

# The first studies byte-compile the few modules that they use.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: all full paper test lint manual benchmarks clean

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

manual: .venv/docs
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env docs site
	@echo "Open site/index.html."

benchmarks: .venv/bench
	set -e; for name in games match3 match3_levels knights catan learning prices metagame no_code engines libraries thrift search editing choosing calibration calibration_sweeps latency memory planning paper waiting; do $(BIN)/python benchmarks/$$name.py; done

clean:
	rm -rf .venv .snakemake site docs/reference

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml | $(BIN)/python
	$(PIP) uv
	@# uv takes a fifth of pip's time, but does not read pip's settings, such as a mirror.
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable . || $(INSTALL) .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(INSTALL) '.[test,lint,cluster]'
	$(COMPILE)
	touch $@ .venv/base

.venv/docs: pyproject.toml | $(BIN)/python
	$(INSTALL) '.[docs]'
	touch $@ .venv/base

.venv/bench: pyproject.toml | $(BIN)/python
	$(INSTALL) '.[bench]'
	$(COMPILE)
	touch $@ .venv/base
