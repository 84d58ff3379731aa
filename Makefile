PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test test-slow test-oldest lab refresh lint bench

run: .venv/installed  ## run every notebook; pass options as in: make run ARGS="-p tiles 12"
	$(BIN)/shutbox run $(ARGS)

test: .venv/installed-test
	$(BIN)/python -m pytest -n auto --dist worksteal $(ARGS)

test-slow: .venv/installed-test .venv/installed-browser  ## the tests that `make test` leaves out
	$(BIN)/python -m pytest -n auto --dist worksteal -m slow $(ARGS)

test-oldest: .venv/installed  ## notebooks and a workbook, on the lowest versions that we declare
	$(BIN)/python tests/oldest.py

lab: .venv/installed  ## started here, so that its file browser reaches runs/ too
	$(BIN)/python -m jupyterlab --LabApp.default_url=/lab/tree/notebooks $(ARGS)

refresh: .venv/installed  ## rewrite notebooks/, figures/ and data/ at the default parameters
	$(BIN)/python -m shutbox.run.refresh

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/installed  ## without a stormpy for this system, the flip game has no baseline
	-$(MAKE) .venv/installed-bench
	$(BIN)/python benchmarks/bench.py $(ARGS)

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "shutbox needs Python 3.11 or newer. Name one, as in: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
