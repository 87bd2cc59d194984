# Needs Python 3.11 or later. To choose one: make run PYTHON=python3.13
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --use-pep517 --constraint constraints.txt
DJANGO := $(BIN)/python -m django
PYTEST := $(BIN)/pytest --numprocesses auto --dist worksteal
WITH_A_SERVER := browser frozen hosting test_serve.py \
	$(addprefix guards/test_,limits.py logs_and_health.py nginx.py proxy.py)

.PHONY: run test test-postgresql quick check lint collect bench messages rules pins wheel-check screenshots

# Options go in ARGS: make run ARGS="--host 0.0.0.0"
run: .venv/.run
	@exec $(BIN)/rpgcombat serve $(ARGS)

test: .venv/.dev
	@command -v chromium-headless-shell >/dev/null || command -v chromium >/dev/null \
		|| $(BIN)/playwright install chromium \
		|| echo "Chromium could not be installed, so the browser tests will be skipped."
	$(PYTEST) --maxprocesses 4 $(ARGS)

# Again on a PostgreSQL and a Redis made for the run. tests/hosting has its own; the rules and the looks need neither.
test-postgresql: .venv/.dev
	$(BIN)/python -m tests.on_postgresql $(PYTEST) --maxprocesses 4 \
		--ignore tests/hosting --ignore tests/rules --ignore tests/browser/looks $(ARGS)

# The tests that start no server and no browser.
quick: .venv/.dev
	$(PYTEST) $(addprefix --ignore tests/,$(WITH_A_SERVER)) $(ARGS)

check: lint
	@$(MAKE) --no-print-directory test

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(DJANGO) makemigrations --check --dry-run --settings tests.settings
	$(BIN)/python -m tests.check_translations

# Compiles the tests and pytest's plugins once. In a new checkout, every worker would do it at the same time.
collect: .venv/.dev
	$(BIN)/pytest --collect-only -qqq

# See docs/benchmarks.md.
bench: .venv/.dev
	$(BIN)/python -m tests.benchmarks.engine
	$(BIN)/python -m tests.benchmarks.catalogue
	$(BIN)/python -m tests.benchmarks.reader
	$(BIN)/python -m tests.benchmarks.imports
	$(BIN)/python -m tests.benchmarks.server
	$(BIN)/python -m tests.benchmarks.pages
	$(BIN)/python -m tests.benchmarks.strangers

# Installs the wheel in a clean environment, and runs the main job from outside the checkout.
wheel-check: .venv/.dev
	$(BIN)/python -m tests.check_wheel

screenshots: .venv/.dev
	$(BIN)/python -m tests.browser.screenshots

# Adds new strings to the French .po and compiles it. Run it again after translating them.
messages: .venv/.dev
	$(BIN)/python -m tests.check_translations --update

# Writes docs/rules/ from the rules' templates.
rules: .venv/.dev
	$(BIN)/python -m tests.rule_docs

# Pins what pyproject.toml asks for, keeping the present versions unless ARGS=--upgrade.
pins: $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "rpgcombat needs Python 3.11 or later.")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/.run
