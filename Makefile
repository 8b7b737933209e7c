PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: verify test lint wheel bench mutate clean

verify: $(VENV)/.has-core
	$(BIN)/soi verify $(ARGS)

test: $(VENV)/.has-test
	$(BIN)/pytest --numprocesses=auto --dist=worksteal $(ARGS)

# The checkers must see proofs/ where it is installed: inside the package.
lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/lint && mkdir -p build/lint
	cp -R pyproject.toml soi_verified build/lint/ && cp -R proofs build/lint/soi_verified/
	cd build/lint && $(abspath $(BIN))/lint-imports --no-cache
	cd build/lint && $(abspath $(BIN))/mypy --strict --cache-dir $(CURDIR)/.mypy_cache soi_verified

wheel:
	tools/try-wheel.sh $(PYTHON) $(ARGS)

bench: $(VENV)/.has-bench
	@for script in benchmarks/*.py; do echo "## $$script"; $(BIN)/python $$script || exit 1; done

mutate: $(VENV)/.has-mutate
	$(BIN)/python tools/mutate.py $(ARGS)

clean:
	rm -rf $(VENV) build dist *.egg-info

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed; try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

EXTRAS_test = [test]
EXTRAS_bench = [bench]
EXTRAS_mutate = [mutate]
EXTRAS_lint = [test,lint]

$(VENV)/.has-%: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.$(EXTRAS_$*)'
	@touch $@
