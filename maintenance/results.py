"""`make results`: run lessons in full mode, store their outputs, and rewrite docs/results.md."""

import argparse
import base64
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from course_utils.errors import InputError
from course_utils.files import atomic_path
from course_utils.settings import runs_dir
from maintenance.claims import SEEDS, contradicted
from maintenance.memory import gigabytes, peak_cell
from maintenance.notebooks import (
    LESSONS,
    ROOT,
    clock,
    execute,
    lesson_stems,
    read_lesson,
    tagged,
    tidy,
)
from maintenance.report import record


def require_committed(path: Path) -> None:
    """Refuse a notebook whose source differs from git's, so that figures match a commit."""

    def sources(text: bytes) -> list[str]:
        return ["".join(cell["source"]) for cell in json.loads(text)["cells"]]

    command = ["git", "show", f"HEAD:./{path.name}"]
    committed = subprocess.run(command, cwd=path.parent, capture_output=True)
    if committed.returncode or sources(committed.stdout) != sources(path.read_bytes()):
        raise InputError(f"{path.name} has uncommitted edits to its source. Commit them first.")


def require_real_data(stem: str, results: dict[str, Any]) -> None:
    if results["stand_in"] or results["mode"] != "full":
        raise InputError(f"{stem} ran on {results['data']}. Run `course data`, then try again.")


def pictures(cell: NotebookNode) -> list[str]:
    outputs = cell.get("outputs", ())
    return [out.data["image/png"] for out in outputs if "image/png" in out.get("data", {})]


def seconds_to_first_plot(notebook: NotebookNode) -> float:
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return clock(code[0], next(cell for cell in code if pictures(cell)))


def run_lesson(stem: str, seed: int | None) -> tuple[NotebookNode, dict[str, Any]]:
    """Run one lesson on the real data, and keep the notebook in runs/ whatever it shows.

    With its own seed it runs as a learner's first run would, with no cache.
    """
    notebook = read_lesson(stem)
    notebook.cells.append(peak_cell())
    with tempfile.TemporaryDirectory() as scratch:
        environment = {"COURSE_MODE": "full", "COURSE_RUNS_DIR": f"{scratch}/runs"}
        if seed is None:
            environment["COURSE_CACHE_DIR"] = f"{scratch}/cache"
        notebook = execute(notebook, environment, None if seed is None else {"SEED": seed})
        results = json.loads(Path(scratch, "runs", stem, "results.json").read_bytes())
    require_real_data(stem, results)
    results["peak_gigabytes"] = gigabytes(notebook.cells.pop())
    results["first_plot_seconds"] = round(seconds_to_first_plot(notebook), 1)
    with atomic_path(runs_dir() / stem / f"seed{seed or 0}.ipynb") as partial:
        nbformat.write(tidy(notebook), partial)
    print(stem, json.dumps(results), flush=True)
    return notebook, results


def require_claims(stem: str, results: dict[str, Any]) -> None:
    if lines := contradicted(stem, results["metrics"]):
        where = f"This run contradicts {stem}; see the notebook in {runs_dir() / stem}."
        raise InputError("\n".join([where, *lines]))


def store(stem: str) -> None:
    """Run a lesson and, if its claims hold, store its outputs and figures."""
    notebook, results = run_lesson(stem, None)
    require_claims(stem, results)
    path = LESSONS / f"{stem}.ipynb"
    require_committed(path)  # it may have been edited while it ran
    with atomic_path(path) as partial:
        nbformat.write(notebook, partial)
    for cell in tagged(notebook, ["readme-picture"]):
        (ROOT / "docs/picture.png").write_bytes(base64.b64decode(pictures(cell)[0]))
    record("results.json", stem, results)


def try_seed(stem: str, seed: int) -> None:
    """Run a lesson with another seed, and keep its figures for the tests of its claims."""
    _, results = run_lesson(stem, seed)
    path = SEEDS / f"{stem}.json"
    kept = json.loads(path.read_bytes()) if path.exists() else {}
    kept[str(seed)] = results["metrics"]
    with atomic_path(path) as partial:
        partial.write_text(json.dumps(kept, indent=1, sort_keys=True) + "\n", encoding="utf-8")
    require_claims(stem, results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="how their names start; the default is all")
    parser.add_argument("--seed", type=int, help="try the claims on this seed; store no outputs")
    options = parser.parse_args()
    stems = [stem for stem in lesson_stems() if stem.startswith(tuple(options.lessons) or "")]
    if not stems:
        raise InputError(f"No lesson starts with {options.lessons}; there are {lesson_stems()}.")
    if options.seed is None:
        for stem in stems:
            require_committed(LESSONS / f"{stem}.ipynb")
    for stem in stems:
        store(stem) if options.seed is None else try_seed(stem, options.seed)


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(str(error))
