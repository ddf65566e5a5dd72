PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
READY := .venv/.ready

.PHONY: book live test lint lab refresh lock

book: $(READY)  ## Rerun every notebook, render the book and print its path
	$(BIN)/verify check
	$(BIN)/verify book

live: $(READY)  ## Render the book with cells that run in the browser, and serve it; needs Node.js
	$(BIN)/verify book --live --serve $(PORT)

test: lint  ## Every check
	$(BIN)/verify check --second-solver
	$(BIN)/verify book
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: $(READY)
	$(BIN)/jupyter lab notebooks $(if $(filter 0,$(shell id -u)),--allow-root)

refresh: $(READY)  ## Bring notebooks and their text twins in step, store new outputs, and write the page on the kernel
	$(BIN)/jupytext --quiet --sync notebooks/*/*.ipynb
	$(BIN)/verify refresh
	$(BIN)/python -m verify.render.kernel_page > book/manual/kernel.md

lock:  ## After a change of dependencies; needs uv
	uv pip compile -q pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--prerelease disallow --no-annotate --no-header -o requirements.lock

$(READY): pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or newer is needed: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --requirement requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
