"""Run All on lessons 01 to 07, as they stand and as release 0.1.0 had them."""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell

from benchmarks.lessons import Figures
from maintenance.memory import PRINT_PEAK
from maintenance.notebooks import ROOT, clock, execute

RELEASE = "5f3367a"


def run_all(checkout: Path = ROOT, again: bool = True) -> Figures:
    """Time each lesson in a new kernel with no cache; run it `again` there for its memory alone."""
    figures = {}
    for path in sorted(checkout.glob("lessons/0[1-7]_*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        results = f"runs/{path.stem}/results.json"
        first = [cell for cell in notebook.cells if cell.cell_type == "code"]
        second = [new_code_cell(cell.source) for cell in first if again]
        peak, later_peak = new_code_cell(PRINT_PEAK), new_code_cell(PRINT_PEAK)
        notebook.cells = [*first, peak, *second, later_peak]
        with tempfile.TemporaryDirectory() as scratch:
            folders = {"COURSE_RUNS_DIR": f"{scratch}/runs", "COURSE_CACHE_DIR": f"{scratch}/cache"}
            started = time.perf_counter()
            execute(notebook, folders | {"PYTHONPATH": os.fspath(checkout)})
            seconds = time.perf_counter() - started - clock(peak, later_peak)
            metrics = json.loads(Path(scratch, results).read_bytes())["metrics"]
        n = path.stem[:2]
        figures[f"{n} seconds"], figures[f"{n} gigabytes"] = seconds, float(peak.outputs[0].text)
        figures[f"{n} score"] = metrics.get("test_accuracy") or metrics["val_loss"]
        if again:
            figures[f"{n} second peak"] = float(later_peak.outputs[0].text)
        print(path.stem, f"{seconds:.0f} s, {later_peak.outputs[0].text.strip()} GB", flush=True)
    return figures | {
        "seconds": sum(value for name, value in figures.items() if name.endswith("seconds")),
        "gigabytes": max(value for name, value in figures.items() if name.endswith("gigabytes")),
    }


def released() -> Figures:
    with tempfile.TemporaryDirectory() as checkout:
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, checkout], check=True)
        subprocess.run(["git", "checkout", "--quiet", RELEASE], cwd=checkout, check=True)
        return run_all(Path(checkout), again=False)
