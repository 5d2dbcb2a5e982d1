PYTHON ?= python3
BIN := .venv/bin
# Programs that scripts/install-tools takes from conda-forge come after the system's own.
export PATH := $(PATH):$(CURDIR)/.tools/bin

.PHONY: run test test-slow lint bench lock simulators

run: .venv/base  ## Build a core, verify it, and check a signature on it
	@scripts/install-tools verilator g++
	$(BIN)/pairsmith build bls12-381 --arch medium --ops all -o build/bls12-381
	$(BIN)/pairsmith verify build/bls12-381
	$(BIN)/pairsmith check bls build/bls12-381 examples/signature.json

test: lint simulators  ## Lint, check types and imports, and run the tests on toy curves and one full-size core
	$(BIN)/pytest -n 2

test-slow: .venv/all simulators  ## Run the tests on full-size curves, and those that synthesise or prove
	$(BIN)/pytest -n 2 -m slow

lint: .venv/all
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: .venv/all  ## Measure again the table in docs/performance.md; ROWS="..." chooses rows
	@scripts/install-tools verilator g++
	$(BIN)/python -m benchmarks $(ROWS)

lock:  ## Pin the dependencies in pyproject.toml again; needs uv
	uv pip compile -q pyproject.toml --extra all --group dev --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make lock" -o requirements.lock

simulators:
	@scripts/install-tools verilator iverilog ghdl gcc g++ dtc

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "pairsmith needs Python 3.11 or later: make PYTHON=/path/to/python3.11" >&2; exit 1; }
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || \
		{ echo "Python cannot make a virtual environment. Do this: sudo apt-get install python3-venv" >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install -q -c requirements.lock -e .
	@touch $@

.venv/all: pyproject.toml requirements.lock | $(BIN)/pip
	$(BIN)/pip install -q -r requirements.lock -e .
	@touch $@ .venv/base
