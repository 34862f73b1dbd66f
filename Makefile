PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Installed first and by itself, so that pip settles on this release before the extras ask.
TORCH := torch==2.13.0
# RLlib pins the oldest Gymnasium that we support, so both live in an environment of their own.
OLDEST := $(VENV)/oldest
PYTEST := -m pytest -q -rfEs -n auto --maxprocesses 4 --dist loadfile
SITE := -c 'import sysconfig; print(sysconfig.get_path("purelib"))'

.PHONY: demo test test-pipelines lint

demo: $(VENV)/.train
	$(BIN)/jinx demo

test: lint
	OMP_NUM_THREADS=1 $(BIN)/python $(PYTEST)

# Slow tests run under one Gymnasium each, and the rest under both.
test-pipelines: $(OLDEST)/.rllib
	OMP_NUM_THREADS=1 $(BIN)/python $(PYTEST) tests/pipelines tests/adapters -m 'not rllib'
	OMP_NUM_THREADS=1 $(OLDEST)/bin/python $(PYTEST) tests/pipelines tests/adapters -m 'not slow'

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Jinx needs Python 3.11 or later; try: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.train: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q $(TORCH)
	$(BIN)/pip install -q -e '.[train]'
	touch $@

$(VENV)/.dev: $(VENV)/.train
	$(BIN)/pip install -q -e '.[train,peers,dev]'
	touch $@

$(VENV)/.pipelines: $(VENV)/.dev
	$(BIN)/pip install -q -e '.[ray,torchrl,tianshou,minari]'
	$(BIN)/pip install -q --upgrade 'gymnasium<2'
	touch $@

# It borrows the main environment's packages, pip and torch included, and shadows only what differs.
$(OLDEST)/.rllib: $(VENV)/.pipelines
	$(BIN)/python -m venv --clear --without-pip $(OLDEST)
	echo "import site; site.addsitedir('$$($(BIN)/python $(SITE))')" \
		> "$$($(OLDEST)/bin/python $(SITE))/borrowed.pth"
	$(OLDEST)/bin/python -m pip install -q gymnasium==1.2.2 -e '.[rllib]'
	touch $@
