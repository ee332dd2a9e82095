PYTHON ?= python3
BIN := .venv/bin
# The tests start many processes, each of which would compile the sources anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test lint pytest setup lock

run: setup
	@$(BIN)/python scripts/run.py

# pyright uses one core, so the tests run beside it.
test: setup
	@$(MAKE) --no-print-directory -j 2 lint pytest

lint:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports

pytest:
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile

setup: .venv/ready
	@$(BIN)/python scripts/system_libraries.py qt

.venv/ready: pyproject.toml requirements-dev.txt
	@$(PYTHON) scripts/system_libraries.py python
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	@touch $@

# Needs uv.
lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 --no-header --no-annotate \
		-o requirements-dev.txt
