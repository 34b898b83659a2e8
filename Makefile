PYTHON ?= python3
BIN := .venv/bin
unexport PYTHONDONTWRITEBYTECODE # the tests start many processes, and each would compile everything
BIOME := cd adapters/console && npx --yes @biomejs/biome@2.6.11

# These would take `make test` past five minutes on two slow cores. CI runs both.
SLOW := $(wildcard tests/faults/test_*.py) \
	$(addprefix tests/end_to_end/test_,deployment.py installing.py schemathesis.py three_front_ends.py) \
	$(filter-out %/test_evening.py,$(wildcard tests/end_to_end/console/test_*.py))

.PHONY: run test test-slow soak bench lint format

run: .venv/.serves
	$(BIN)/kiledger serve --example

test: .venv/.tests
	$(BIN)/pytest -n 3 --dist worksteal -q $(addprefix --ignore=,$(SLOW))

test-slow: .venv/.tests
	$(BIN)/pytest -n 3 --dist worksteal -q $(SLOW)

soak: .venv/.tests
	KILEDGER_SOAK=1 $(BIN)/pytest tests/faults tests/end_to_end/test_schemathesis.py \
		tests/domain/seln/test_recounts.py tests/services/shorthand/test_fuzz.py \
		tests/services/shorthand/test_old_names.py tests/end_to_end/console/test_firefox.py \
		tests/domain/test_notation_fuzz.py tests/domain/test_contract.py \
		tests/releases/test_upgrade.py -n 3 --dist worksteal -q

bench: .venv/.tests
	$(BIN)/python -m tests.benchmarks $(ONLY)

lint: .venv/.lints
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/pyright
	$(BIN)/lint-imports
	$(BIOME) ci --error-on-warnings

format: .venv/.lints
	$(BIN)/ruff check --fix --exit-zero --quiet
	$(BIN)/ruff format
	$(BIOME) check --write

$(BIN)/python:
	$(PYTHON) -m venv .venv

INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

.venv/.serves: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	@touch $@

.venv/.tests: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[test]'
	@touch $@

.venv/.lints: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[test,lint]'
	@touch $@
