# Each target installs what it needs into $(VENV).
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
FORGE ?= .forge

.PHONY: demo test test-slow test-all test-forge test-reftable test-wine lint hooks bench

demo: $(VENV)/.installed
	PATH="$(abspath $(BIN)):$$PATH" sh scripts/demo.sh

test: $(VENV)/.installed-test
	$(BIN)/pytest -n auto -m 'not slow' $(ARGS)

test-slow: $(VENV)/.installed-test
	$(BIN)/pytest -n auto -m slow $(ARGS)

test-all: test test-slow

test-forge: $(VENV)/.installed-test $(FORGE)/.installed
	HASHMAN_FORGE_BIN="$(abspath $(FORGE))/bin" $(BIN)/pytest tests/forge/on_gitea.py $(ARGS)

test-reftable: $(VENV)/.installed-test $(FORGE)/.installed
	HASHMAN_TEST_REFTABLE=1 PATH="$(abspath $(FORGE))/bin:$$PATH" $(BIN)/pytest -n auto tests/features/merge tests/features/ci $(ARGS)

test-wine: $(VENV)/.installed-test
	sh scripts/test-wine.sh $(VENV) $(ARGS)

lint: $(VENV)/.installed-lint $(VENV)/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

hooks: $(VENV)/.installed-test
	$(BIN)/pre-commit install

bench: $(VENV)/.installed
	$(BIN)/python benchmarks/run.py $(ARGS)

$(FORGE)/.installed:
	micromamba create --yes --quiet --prefix "$(abspath $(FORGE))" --override-channels -c conda-forge gitea act actionlint git
	touch $@

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.installed-%: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	touch $@
