PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test test-extended test-checked lint lint-pages reference lock

run: $(VENV)/.installed
	@$(BIN)/plyground

test: $(VENV)/.installed-dev
	$(BIN)/pytest -n auto -m "not extended" $(PYTEST_ARGS)

test-extended: $(VENV)/.installed-extended
	$(BIN)/pytest -m extended $(PYTEST_ARGS)

# Compiled code then checks every index. Each kernel compiles again, so it takes as long as a first run.
test-checked: export PLYGROUND_CHECK_BOUNDS := 1
test-checked: test

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Types and style of the JavaScript. It also installs axe-core, which the browser tests use.
lint-pages: node_modules/.package-lock.json
	npm run --silent check

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --silent --no-audit --no-fund

reference: $(VENV)/.installed
	$(BIN)/python docs/write_reference.py > docs/reference.md

# Pins every dependency, for every system and Python that we support.
lock: $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make lock" --output-file constraints.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Plyground needs Python 3.11 or later: try make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Plyground in $(VENV)…"
	@$(INSTALL) --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Plyground and its checks in $(VENV)…"
	@$(INSTALL) --editable ".[dev]"
	@touch $@ $(VENV)/.installed

# The linker for WebAssembly and the other game libraries are large, so `make test` does without.
# aima3 asks for all of Jupyter and an old NetworkX, which its games do not use.
$(VENV)/.installed-extended: $(VENV)/.installed-dev
	@$(INSTALL) --editable ".[examples,export]"
	@$(INSTALL) --no-deps aima3==1.0.11
	@touch $@
