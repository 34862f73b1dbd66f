PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Installed first and by itself, so that pip settles on this release before the extras ask.
TORCH := torch==2.13.0
# RLlib pins the oldest Gymnasium that we support, so both live in an environment of their own.
RLLIB := $(VENV)/rllib
# verifiers needs an older `openai` than the newest, so it too lives apart, with TRL.
LANGUAGE := $(VENV)/language
# The tests start Python hundreds of times, and each start would otherwise compile the sources afresh.
unexport PYTHONDONTWRITEBYTECODE
PYTEST := -m pytest -q -rfEs -n auto --maxprocesses 4 --dist loadfile
SITE := -c 'import sysconfig; print(sysconfig.get_path("purelib"))'
DEPENDENCIES := -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")'
# Between them they use each of the core's dependencies, and replay every game's golden games.
# Left out are the slow ones that no dependency bears on, or that another test repeats.
CORE_TESTS := tests/engine tests/referee tests/golden/test_playthroughs.py \
	tests/adapters/test_pettingzoo_envs.py tests/adapters/test_manual_resets.py \
	tests/adapters/test_interrupts.py tests/agents/test_weights.py \
	tests/benchmarks/test_tournament_running.py::test_workers_change_nothing \
	--ignore tests/engine/test_compiling.py \
	-k 'not (shipped_agents or did_uncompiled or ulimit or turned_off or (afresh and not altered))'

.PHONY: demo test test-pipelines test-versions test-lowest test-newest install-lowest install-newest lint

demo: $(VENV)/.train
	$(BIN)/jinx demo

test: lint
	OMP_NUM_THREADS=1 $(BIN)/python $(PYTEST)

# Slow tests run under one Gymnasium each, and the rest under both.
test-pipelines: $(RLLIB)/.rllib $(LANGUAGE)/.language
	OMP_NUM_THREADS=1 $(BIN)/python $(PYTEST) tests/pipelines tests/adapters -m 'not rllib and not language_training'
	OMP_NUM_THREADS=1 $(RLLIB)/bin/python $(PYTEST) tests/pipelines tests/adapters -m 'not slow and not language_training'
	OMP_NUM_THREADS=1 $(LANGUAGE)/bin/python -m pytest -q -rfEs tests/pipelines/test_language_training.py

# One process each, since most of the time goes to compiling, which a second would only wait for.
test-versions:
	$(MAKE) -j2 test-lowest test-newest

# Each has a cache of its own, or two releases of Numba would keep replacing each other's files.
test-lowest test-newest: test-%: install-%
	OMP_NUM_THREADS=1 NUMBA_CACHE_DIR=$(abspath $(VENV))/$*/numba \
		$(VENV)/$*/bin/python -m pytest -q -rfEs -o cache_dir=$(VENV)/$*/pytest $(CORE_TESTS)

install-lowest:
	python=$$(.ci/find-python 3.11 $(abspath $(VENV))/python3.11) && "$$python" -m venv $(VENV)/lowest
	$(VENV)/lowest/bin/python $(DEPENDENCIES) | sed 's/>=/==/' > $(VENV)/lowest/pins.txt
	$(VENV)/lowest/bin/pip install -q --no-compile -c $(VENV)/lowest/pins.txt -e '.[tournament]' pytest

install-newest:
	python=$$(.ci/find-python 3.13 $(abspath $(VENV))/python3.13) && "$$python" -m venv $(VENV)/newest
	$(VENV)/newest/bin/pip install -q --no-compile --upgrade --upgrade-strategy eager -e '.[tournament]' pytest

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
$(RLLIB)/.rllib: $(VENV)/.pipelines
	$(BIN)/python -m venv --clear --without-pip $(RLLIB)
	echo "import site; site.addsitedir('$$($(BIN)/python $(SITE))')" \
		> "$$($(RLLIB)/bin/python $(SITE))/borrowed.pth"
	$(RLLIB)/bin/python -m pip install -q gymnasium==1.2.2 -e '.[rllib]'
	touch $@

$(LANGUAGE)/.language: $(VENV)/.pipelines
	$(BIN)/python -m venv --clear --without-pip $(LANGUAGE)
	echo "import site; site.addsitedir('$$($(BIN)/python $(SITE))')" \
		> "$$($(LANGUAGE)/bin/python $(SITE))/borrowed.pth"
	$(LANGUAGE)/bin/python -m pip install -q --no-compile $(TORCH) -e '.[llm,trl,verifiers]'
	touch $@
