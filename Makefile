# Needs only Python 3.11+, git and make. uv, its cache and the environment all live in the checkout.
PYTHON ?= python3
BIN := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
UV := .tools/$(BIN)/uv
RUN := $(UV) run --quiet --locked
export UV_CACHE_DIR ?= $(CURDIR)/.tools/cache
export UV_PYTHON ?= $(CURDIR)/.tools/$(BIN)/python
# Tests start many processes, which would each compile everything anew.
unexport VIRTUAL_ENV PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint format bench fuzz engines

demo: $(UV)
	@$(RUN) --no-dev weighup compare --from examples/laptops.csv

test: $(UV)
	WEIGHUP_TESTS_QUICK=$(if $(FULL),,1) $(RUN) pytest -q -n auto --dist worksteal

lint: $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) lint-imports

format: $(UV)
	$(RUN) ruff format .
	$(RUN) ruff check --fix .

bench: $(UV) engines
	$(RUN) --group bench --compile-bytecode python benchmarks/run.py $(PARTS)

fuzz: $(UV)
	$(RUN) --group fuzz python fuzz/run.py $(or $(SECONDS),60) $(PARSERS)

# OpenSearch for the cluster's tests, and Meilisearch as the benchmarks' peer. It needs micromamba.
engines: .tools/engines

.tools/engines:
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge opensearch=3.5.0 meilisearch=1.5.1

$(UV):
	@echo "Setting up in .tools/ and .venv/ (first run only)" >&2
	@$(PYTHON) -m venv .tools
	@.tools/$(BIN)/python -m pip install --quiet --disable-pip-version-check "uv>=0.9"
