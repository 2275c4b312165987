PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test lint bench

run: .venv/.run  ## Set up, serve, and print the console's link
	@exec $(BIN)/destrier serve

# The tests start hundreds of processes, which must not each compile the source. Many wait, so they outnumber the cores.
test: .venv/.dev .venv/.generator  ## Set up and run the tests
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --dist worksteal --numprocesses $$(($$(getconf _NPROCESSORS_ONLN) + 2))

lint: .venv/.dev  ## Style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev  ## Every benchmark, beside the peers (needs Node.js)
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

# The tests generate a client with this. It needs an older httpx than ours, so it has an environment of its own.
.venv/.generator: tests/clients/generator.txt | $(BIN)/python
	$(PYTHON) -m venv .venv/generator
	.venv/generator/bin/python -m pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/.run
