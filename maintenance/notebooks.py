"""Reading, running and storing lesson notebooks."""

import os
from collections.abc import Collection, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from papermill.parameterize import parameterize_notebook

from course_utils.display.widgets import WIDGET

ROOT = Path(__file__).resolve().parents[1]
LESSONS = ROOT / "lessons"


def lesson_stems() -> list[str]:
    return sorted(path.stem for path in LESSONS.glob("*.ipynb"))


def read_lesson(stem: str) -> NotebookNode:
    return nbformat.read(LESSONS / f"{stem}.ipynb", as_version=4)


def tagged(notebook: NotebookNode, tags: Collection[str]) -> list[NotebookNode]:
    """Return the cells that have any of `tags`, in order."""
    return [cell for cell in notebook.cells if set(cell.metadata.get("tags", ())) & set(tags)]


def execute(
    notebook: NotebookNode, environment: Mapping[str, str], settings: dict[str, Any] | None = None
) -> NotebookNode:
    """Run all cells in a fresh kernel, with `settings` overriding the parameters cell."""
    if settings:
        notebook.metadata["papermill"] = {}
        for cell in notebook.cells:
            cell.metadata.setdefault("tags", [])
        notebook = parameterize_notebook(
            notebook, settings, kernel_name="python3", language="python"
        )
    client = NotebookClient(
        notebook, kernel_name="python3", coalesce_streams=True, store_widget_state=False
    )
    return client.execute(cwd=LESSONS, env=os.environ | dict(environment))


def clock(first: NotebookNode, last: NotebookNode) -> float:
    """Return the seconds from the start of one executed cell to the end of another."""
    start = datetime.fromisoformat(first.metadata.execution["iopub.status.busy"])
    end = datetime.fromisoformat(last.metadata.execution["iopub.status.idle"])
    return (end - start).total_seconds()


def _is_controls(output: NotebookNode) -> bool:
    data = output.get("data", {})
    return WIDGET in data and data["text/plain"].startswith("VBox(")


def tidy(notebook: NotebookNode) -> NotebookNode:
    """Remove what is not stored: a data set's own text, timings, and widgets."""
    notebook.metadata = nbformat.from_dict(
        {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python", "pygments_lexer": "ipython3"},
        }
    )
    for cell in tagged(notebook, ["dataset-text"]):
        cell.outputs = []
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if not _is_controls(out)]
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET, None)
    return notebook
