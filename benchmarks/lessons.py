"""Running part of a lesson in a real kernel, as it stands or with one thing changed."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from maintenance.memory import gigabytes, peak_cell
from maintenance.notebooks import clock, execute, read_lesson, tagged

Edit = tuple[str, str]
Figures = dict[str, float]

PACKED_GRU = "04_imdb_packed_lstm_gru"
SPEED_UPS = {  # the edit that takes each out of that lesson
    "`speed_up`": ("cu.speed_up(", "("),
    "length buckets": ("BATCH_SIZE, rng)", "BATCH_SIZE, rng, bucket=False)"),
    "keeping freed memory": ("run = ", "cu.training.allocator._GLIBC = None\nrun = "),
}


def cells_to_training(stem: str, edits: Sequence[Edit] = ()) -> list[NotebookNode]:
    """Return a lesson's code up to its training cell, less its side experiments."""
    notebook = read_lesson(stem)
    last = notebook.cells.index(tagged(notebook, ["training"])[0])
    aside = tagged(notebook, ["aside"])
    cells = [c for c in notebook.cells[: last + 1] if c.cell_type == "code" and c not in aside]
    for old, new in edits:
        (edited,) = [cell for cell in cells if old in cell.source]
        edited.source = edited.source.replace(old, new)
    return cells


def run_cells(
    cells: list[NotebookNode],
    figures: Mapping[str, str],
    settings: dict[str, float] | None = None,
    runs: Path | None = None,
) -> Figures:
    """Return the last cell's time, the kernel's peak memory and each expression in `figures`."""
    values = ", ".join(f"{name!r}: float({code})" for name, code in figures.items())
    asked = new_code_cell(f"import json\nprint(json.dumps({{{values}}}))")
    notebook = new_notebook(cells=[*cells, asked, peak_cell()])
    with tempfile.TemporaryDirectory() as scratch:
        notebook = execute(notebook, {"COURSE_RUNS_DIR": str(runs or scratch)}, settings)
    last, asked, peak = notebook.cells[-3:]
    costs = {"seconds": clock(last, last), "gigabytes": gigabytes(peak)}
    return costs | json.loads(asked.outputs[0].text)


def packed_gru(*edits: Edit) -> Figures:
    scores = {name: f"history.best['val_{name}']" for name in ("loss", "accuracy")}
    return run_cells(cells_to_training(PACKED_GRU, edits), scores)
