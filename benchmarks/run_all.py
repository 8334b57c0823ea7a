"""Run All on lessons 01 to 07, as they stand and as release 0.1.0 had them."""

import copy
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell

from maintenance.memory import PRINT_PEAK
from maintenance.notebooks import ROOT, execute

RELEASE = "5f3367a"


def run_all(checkout: Path = ROOT, passes: int = 1) -> dict[str, float]:
    """Run each lesson `passes` times in one new kernel, with the data on disk and no cache."""
    figures = {}
    for path in sorted(checkout.glob("lessons/0[1-7]_*.ipynb")):
        notebook = nbformat.read(path, as_version=4)
        peak = new_code_cell(PRINT_PEAK)
        cells = [copy.deepcopy(cell) for cell in notebook.cells * passes]
        notebook.cells = [*cells, peak]
        with tempfile.TemporaryDirectory() as scratch:
            folders = {"COURSE_RUNS_DIR": f"{scratch}/runs", "COURSE_CACHE_DIR": f"{scratch}/cache"}
            started = time.perf_counter()
            execute(notebook, folders | {"PYTHONPATH": os.fspath(checkout)})
            seconds = time.perf_counter() - started
            metrics = json.loads(Path(scratch, "runs", path.stem, "results.json").read_bytes())
        number, metrics = path.stem[:2], metrics["metrics"]
        figures[f"{number} seconds"] = seconds
        figures[f"{number} gigabytes"] = float(peak.outputs[0].text)
        figures[f"{number} score"] = metrics.get("test_accuracy") or metrics["val_loss"]
        print(path.stem, f"{seconds:.0f} s", flush=True)
    return figures | {
        "seconds": sum(value for name, value in figures.items() if name.endswith("seconds")),
        "gigabytes": max(value for name, value in figures.items() if name.endswith("gigabytes")),
    }


def released() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as checkout:
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, checkout], check=True)
        subprocess.run(["git", "checkout", "--quiet", RELEASE], cwd=checkout, check=True)
        return run_all(Path(checkout))
