PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
TEACH := .venv/.teach
COURSE ?= _build/assignments
MESSAGES ?= en

.PHONY: book test lab serve pdf site assignments marks sync lint bench clean

book: $(READY)
	$(BIN)/jupyter-book build . -W

# Some tests read the built pages. Two workers fill two cores without threads.
test: book
	OMP_NUM_THREADS=1 PYTHONWARNDEFAULTENCODING=1 PYTHONDONTWRITEBYTECODE= \
	  PYTHONPATH="$(CURDIR)/tests/startup" \
	  $(BIN)/pytest --nbval --nbval-current-env -n 2 --dist loadfile \
	  --no-loadscope-reorder

# JupyterLab hides the explorers of a notebook that it does not trust.
lab: $(READY)
	$(BIN)/jupyter trust chapters/*/*.ipynb
	$(BIN)/jupyter lab chapters --allow-root

serve: book
	$(BIN)/python -m http.server --bind 127.0.0.1 -d _build/html

pdf: book
	$(BIN)/python -m book.site.pdf

site: book
	$(BIN)/python -m book.site.publish

assignments: $(TEACH)
	$(BIN)/python -m book.teaching assignments \
	  --course "$(COURSE)" --messages $(MESSAGES) \
	  $(if $(STUDENTS),--students "$(STUDENTS)") $(if $(COLUMN),--column "$(COLUMN)") \
	  $(if $(EXERCISES),--exercises $(EXERCISES))

marks: $(TEACH)
	$(BIN)/python -m book.teaching marks --course "$(COURSE)" --messages $(MESSAGES)

sync: $(READY)
	$(BIN)/python -m book.authoring

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(READY)
	$(BIN)/python -m pip install -c constraints.txt -e ".[bench]"
	$(BIN)/python -m benchmarks --write

# Not _build/assignments, which holds students' work and marks.
clean:
	rm -rf $(addprefix _build/,.doctrees html jupyter_execute pdf site tools zh)

$(TEACH): $(READY)
	$(BIN)/python -m pip install -c constraints.txt -e ".[teach]"
	touch $@

# The path is in full, so that git diff works outside the environment too.
$(READY): pyproject.toml constraints.txt $(BIN)/python
	$(PYTHON) install.py
	-test ! -e .git || git config diff.jupyternotebook.command \
	  '"$(CURDIR)/$(BIN)/git-nbdiffdriver" diff'
	touch $@

# A link to a Python that has been removed counts as missing.
$(BIN)/python: ;
