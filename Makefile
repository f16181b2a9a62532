# Every target sets up what it needs in $(VENV). Pass options with ARGS, as in
#   make run ARGS="--http-port 8000"
#   make test ARGS=tests/rules

PYTHON ?= python3
VENV ?= .venv
ARGS ?=

BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
SOURCE := $(wildcard server migrations benchmarks examples fuzz docs/*.py)

.PHONY: run test lint format translations

run: $(VENV)/.has-server
	$(BIN)/gammond serve $(ARGS)

test: $(VENV)/.has-tools
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/.has-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy $(SOURCE)
	$(BIN)/lint-imports

format: $(VENV)/.has-tools
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

translations: $(VENV)/.has-server
	$(BIN)/python -m gammond.cli.catalogue $(ARGS)

$(VENV)/.has-server: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing gammond into $(VENV) ..."
	@$(INSTALL) --editable .
	@touch $@

$(VENV)/.has-tools: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing gammond and its development tools into $(VENV) ..."
	@$(INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/.has-server

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "gammond needs Python 3.11 or newer, and '$(PYTHON)' is older or missing." \
			"Name another one, as in: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; \
		exit 1; }
	$(PYTHON) -m venv $(VENV)
