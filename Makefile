PYTHON ?= python3
PORT ?= 8000
DATA ?=
BIN := .venv/bin
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --durations 15 --numprocesses 2 --dist loadgroup --no-loadscope-reorder

# The first start writes the bytecode that installing skips. Without it, every start is slow.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run install test test-thorough browser lint validate bench

run: .venv/product
	@scripts/system-packages pango
	@LEXISCOPE_DATA="$${LEXISCOPE_DATA:-data/demonstration}" $(BIN)/lexiscope demo --port $(PORT)

install: .venv/product .venv/checks
	@scripts/system-packages pango

test: lint browser
	$(PYTEST) -m "not thorough"

test-thorough: browser
	$(PYTEST) -m thorough

browser: install
	@scripts/system-packages chromium-headless-shell 2>/dev/null || scripts/system-packages browser

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/djlint templates --lint --quiet
	$(BIN)/lint-imports
	$(BIN)/mypy
	$(BIN)/lexiscope check
	$(BIN)/lexiscope makemigrations --check --dry-run

validate: install
	@test -n "$(DATA)" || { echo "Name the data folder: make validate DATA=..."; exit 2; }
	$(BIN)/python -m benchmarks.validate "$(DATA)"

bench: install
	$(BIN)/pip install --quiet --requirement benchmarks/build-requirements.txt
	$(BIN)/pip install --quiet --no-cache-dir --no-build-isolation --requirement benchmarks/requirements.txt
	$(BIN)/python -m benchmarks.bench

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo "Lexiscope needs Python 3.11 or later: make PYTHON=python3.12 ..."; exit 2; }
	@$(PYTHON) -m venv .venv || { rm -rf .venv; exit 2; }

.venv/product: pyproject.toml requirements.txt | $(BIN)/python
	@echo "Installing Lexiscope into .venv..."
	@$(BIN)/pip install --quiet --no-compile --requirement requirements.txt --editable .
	@touch $@

.venv/checks: .venv/product requirements-dev.txt
	@echo "Installing the test tools into .venv..."
	@$(BIN)/pip install --quiet --no-compile --requirement requirements-dev.txt
	@$(BIN)/python -m compileall -qq -j 0 .venv/lib || true
	@touch $@
