"""Run All on one of lessons 01 to 07, as it stands and as release 0.1.0 had it."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell

from benchmarks.lessons import Figures
from maintenance.memory import gigabytes, peak_cell
from maintenance.notebooks import ROOT, clock, execute

RELEASE = "5f3367a"


def run_all(lesson: str, again: bool = False, checkout: Path = ROOT) -> Figures:
    """Time a lesson in a new kernel with no cache; run it `again` there for its memory alone."""
    (path,) = checkout.glob(f"lessons/{lesson}_*.ipynb")
    notebook = nbformat.read(path, as_version=4)
    first = [cell for cell in notebook.cells if cell.cell_type == "code"]
    second = [new_code_cell(cell.source) for cell in first if again]
    peak, later_peak = peak_cell(), peak_cell()
    notebook.cells = [*first, peak, *second, later_peak]
    with tempfile.TemporaryDirectory() as scratch:
        folders = {"COURSE_RUNS_DIR": f"{scratch}/runs", "COURSE_CACHE_DIR": f"{scratch}/cache"}
        started = time.perf_counter()
        execute(notebook, folders | {"PYTHONPATH": os.fspath(checkout)})
        seconds = time.perf_counter() - started - clock(peak, later_peak)
        results = json.loads(Path(scratch, "runs", path.stem, "results.json").read_bytes())
    score = results["metrics"].get("test_accuracy") or results["metrics"]["val_loss"]
    figures = {"seconds": seconds, "gigabytes": gigabytes(peak), "score": score}
    return figures | ({"second_peak": gigabytes(later_peak)} if again else {})


def released(lesson: str) -> Figures:
    with tempfile.TemporaryDirectory() as checkout:
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, checkout], check=True)
        subprocess.run(["git", "checkout", "--quiet", RELEASE], cwd=checkout, check=True)
        return run_all(lesson, checkout=Path(checkout))
