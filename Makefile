PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --constraint constraints.txt --editable

.PHONY: lab setup test test-slow test-browser lint results bench site

lab: .venv/installed  ## Open JupyterLab on your own copies of the notebooks
	$(BIN)/course lab -- $(LAB_OPTIONS)

setup: .venv/installed-teach  ## Install the course and its grader

test: .venv/installed-test  ## Unit tests, and every notebook in quick mode
	$(BIN)/pytest -n 2 --dist loadscope

test-slow: .venv/installed-test  ## Lessons run again, on other kinds of file, and as released
	$(BIN)/pytest -n 2 -m slow

test-browser: .venv/installed-test .venv/installed-dev  ## Needs Chromium on PATH
	$(BIN)/pytest -m browser

lint: .venv/installed-test .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

results: .venv/installed-test  ## Run the lessons on real data; LESSONS="02 04" picks some
	$(BIN)/python -m maintenance.results $(LESSONS)

bench: .venv/installed-bench  ## Time the course beside its peers; ROWS="grading" picks some
	$(BIN)/python -m benchmarks $(ROWS)

site: .venv/installed-dev  ## Build the static site in site/
	$(BIN)/python -m maintenance.site

# pip is the last thing that venv makes, so a .venv that was left half made is made again.
# So is one from before the course moved to another Python.
$(BIN)/pip: .python-version
	$(PYTHON) check_machine.py
	$(PYTHON) -m venv --clear .venv

.venv/installed: pyproject.toml constraints.txt .python-version | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/installed-%: pyproject.toml constraints.txt .python-version | $(BIN)/pip
	$(INSTALL) ".[$*]"
	touch .venv/installed $@
