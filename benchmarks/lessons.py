"""Running part of a lesson in a real kernel, as it stands or with one thing changed."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from maintenance.memory import PRINT_PEAK
from maintenance.notebooks import clock, execute, read_lesson, tagged

Edit = tuple[str, str]
Figures = dict[str, float]

PACKED_GRU = "04_imdb_packed_lstm_gru"
SPEED_UPS = {  # the edit that takes each out of that lesson
    "`speed_up`": ("cu.speed_up(", "("),
    "length buckets": ("BATCH_SIZE, rng)", "BATCH_SIZE, rng, bucket=False)"),
    "keeping freed memory": ("run = ", "cu.training.allocator._GLIBC = None\nrun = "),
}


def cells_to_training(
    stem: str, edits: Sequence[Edit] = (), settings: Mapping[str, float] | None = None
) -> list[NotebookNode]:
    """Return a lesson's code up to its training cell, less its side experiments."""
    notebook = read_lesson(stem)
    last, aside = (
        notebook.cells.index(tagged(notebook, ["training"])[0]),
        tagged(notebook, ["aside"]),
    )
    cells = [c for c in notebook.cells[: last + 1] if c.cell_type == "code" and c not in aside]
    for old, new in edits:
        (edited,) = [cell for cell in cells if old in cell.source]
        edited.source = edited.source.replace(old, new)
    for name, value in (settings or {}).items():
        tagged(notebook, ["parameters"])[0].source += f"\n{name} = {value}"
    return cells


def run_cells(
    stem: str, cells: list[NotebookNode], figures: Mapping[str, str], runs: Path | None = None
) -> Figures:
    """Return the last cell's time, the kernel's peak memory and each expression in `figures`."""
    values = ", ".join(f"{name!r}: float({code})" for name, code in figures.items())
    asked, peak = (
        new_code_cell(f"import json\nprint(json.dumps({{{values}}}))"),
        new_code_cell(PRINT_PEAK),
    )
    notebook = read_lesson(stem)
    notebook.cells = [*cells, asked, peak]
    with tempfile.TemporaryDirectory() as scratch:
        execute(notebook, {"COURSE_RUNS_DIR": str(runs or scratch)})
    costs = {"seconds": clock(cells[-1], cells[-1]), "gigabytes": float(peak.outputs[0].text)}
    return costs | json.loads(asked.outputs[0].text)


def packed_gru(*edits: Edit) -> Figures:
    scores = {name: f"history.best['val_{name}']" for name in ("loss", "accuracy")}
    return run_cells(PACKED_GRU, cells_to_training(PACKED_GRU, edits), scores)
