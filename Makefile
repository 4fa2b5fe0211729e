PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
READY := .venv/.ready
LOG := logs/make-run.log
SNAKEMAKE := $(BIN)/snakemake --cores $(CORES)
LOGGED := 2>>$(LOG) || { tail -n 20 $(LOG); echo "The whole log is $(LOG)"; exit 1; }
# Hundreds of short jobs would each compile the packages again.
export PYTHONDONTWRITEBYTECODE :=

.PHONY: run test unit lint docs benchmark lock

run: $(READY)
	@mkdir -p logs && : >$(LOG)
	@echo "Drawing the stored results, and training the demo. That takes about two minutes."
	@$(SNAKEMAKE) --configfile config/demo.yaml -- redraw all $(LOGGED)
	@echo "Training a sample of the stored cells again."
	@$(SNAKEMAKE) verify $(LOGGED)
	@echo "The same workflow on small data, trained just now: $(CURDIR)/results/demo/report.html"
	@echo "Open this first, for what replicates: $(CURDIR)/results/redrawn/report.html"

test: lint unit

unit: $(READY)
	OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

docs: $(READY)
	$(BIN)/sphinx-build --fail-on-warning --quiet --doctree-dir docs/_build/.doctrees docs docs/_build
	@echo "The manual is $(CURDIR)/docs/_build/index.html"

# Needs the datasets, and a C++ compiler for wisardpkg.
benchmark: $(READY)
	$(BIN)/pip install --quiet --requirement benchmarks/requirements.txt
	$(BIN)/pip install --quiet --no-build-isolation wisardpkg==1.6.3
	$(BIN)/python benchmarks/run.py
	$(BIN)/python benchmarks/against_flat.py
	$(BIN)/python benchmarks/classes.py
	$(BIN)/python benchmarks/optimal.py
	$(BIN)/python benchmarks/playoff.py
	$(BIN)/python benchmarks/own_data.py small
	$(BIN)/python benchmarks/own_data.py default
	$(BIN)/python benchmarks/false_alarms.py
	$(BIN)/python benchmarks/reuse.py
	$(BIN)/python benchmarks/predicting.py

lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-header --no-annotate --output-file requirements.txt

$(READY): requirements.txt pyproject.toml
	@echo "Installing into .venv."
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install -qq --no-compile --upgrade pip
	@$(BIN)/pip install -qq --no-compile --requirement requirements.txt
	@$(BIN)/pip install -qq --no-deps --editable .
	@touch $@
