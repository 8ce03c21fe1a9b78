PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test quick lab lint install

demo: $(READY)
	$(BIN)/course demo

# A file's tests share what they build, so each file goes to one worker. tests/conftest.py orders the files.
test: $(READY)
	$(BIN)/python -m pytest -n auto --dist loadfile --no-loadscope-reorder

quick: $(READY)
	$(BIN)/python -m pytest -n 2 --dist loadfile -m "not slow"

# Formgrader's buttons start programs from this environment.
lab: $(READY)
	PATH="$(CURDIR)/$(BIN):$$PATH" jupyter lab

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check --exclude '*.ipynb' --exclude '*.md'
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(READY)

$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
