PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench lock reader

run: .venv/run-installed
	$(BIN)/streamlit run app.py $(ARGS)

test: .venv/dev-installed
	$(BIN)/pytest $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/dev-installed
	$(BIN)/python -m benchmarks.speed $(ARGS)

# Trains the handwriting reader again, after a change to its forms or features.
reader: .venv/run-installed
	$(BIN)/python -m core.handwriting.training
	cd data && shasum -a 256 *.npz > SHA256SUMS

# Pins what pyproject.toml asks for. Needs uv; add ARGS=--upgrade for newer releases.
lock:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml -o requirements.txt $(ARGS)
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --all-extras --group dev -c requirements.txt -o requirements-dev.txt $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Digit Lab needs Python 3.11 or newer. Name one: make run PYTHON=python3.13")'
	$(PYTHON) -m venv .venv

.venv/run-installed: requirements.txt | $(BIN)/pip
	$(BIN)/pip install -r $<
	@touch $@

.venv/dev-installed: requirements-dev.txt | $(BIN)/pip
	$(BIN)/pip install -r $<
	@touch $@ .venv/run-installed
