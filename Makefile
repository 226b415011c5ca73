# The newest Python that runs: from 3.15 the first question comes much sooner.
PYTHON ?= $(shell for p in $(foreach n,19 18 17 16 15 14 13 12 11,python3.$(n)); do $$p -c '' 2>/dev/null && echo $$p && exit; done; echo python3)
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test end-to-end bench soak live

run: $(VENV)/.run
	@$(BIN)/tool-agent $(ARGS)

test: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/python -m compileall -q tool_agent
	$(BIN)/pytest -q -n 3 --dist worksteal

# The tests that start the real program.
end-to-end: $(VENV)/.dev
	$(BIN)/python -m compileall -q tool_agent
	$(BIN)/pytest -q -n 3 --dist worksteal $$(grep -rlE '^from tests\.program |PROGRAM' tests --include 'test_*.py')

bench: $(VENV)/.dev
	$(BIN)/python -m compileall -q tool_agent
	$(BIN)/python -m benchmarks $(ARGS)

soak: $(VENV)/.dev
	SOAK_TURNS=2000 $(BIN)/pytest -q -s tests/test_soak.py
	$(BIN)/python -m benchmarks.fuzz

# Needs a key and a network, and costs a fraction of a cent.
live: $(VENV)/.run
	$(BIN)/python scripts/live.py $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed; name one with PYTHON=.")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e '.[dev]'
	@touch $@ $(VENV)/.run
