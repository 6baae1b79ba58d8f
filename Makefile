PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
# Work stealing keeps one worker from idling while the other runs the slow browser tests.
PARALLEL := -n 2 --dist worksteal

.PHONY: serve site test lint unit browser bench chromium

serve: site
	$(BIN)/python -m tools.serve dist --port $(PORT)

site: .venv/.build-tools node_modules/.installed
	PYTHONPATH=py $(BIN)/python -m tools.build

test: lint site chromium
	$(BIN)/pytest $(PARALLEL) tests

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=py $(BIN)/lint-imports --no-cache

unit: .venv/.installed
	$(BIN)/pytest tests/unit

browser: site chromium
	$(BIN)/pytest $(PARALLEL) tests/browser

bench: site chromium bench/node_modules/.installed
	$(BIN)/python -m bench.run $(ONLY)

chromium: .venv/.installed
	$(BIN)/python -m tools.chromium

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.build-tools: tools/requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --requirement $<
	touch $@

.venv/.installed: pyproject.toml | .venv/.build-tools
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

node_modules/.installed: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

bench/node_modules/.installed: bench/package-lock.json
	cd bench && npm ci --no-audit --no-fund
	touch $@
