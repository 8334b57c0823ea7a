"""Grading a class of right answers, by `course grade` and by `nbgrader autograde`."""

import contextlib
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat
import pandas as pd
from nbformat import NotebookNode
from nbgrader.api import Gradebook

from benchmarks.commands import run_together
from benchmarks.lessons import Figures
from course_grader.handout import student_copy
from course_grader.masters import Master, find_master, grading

BIN = Path(sys.executable).parent


def _handout_with(master: Master, cells: list[NotebookNode]) -> NotebookNode:
    """Return the students' copy, with these cells of the master put back."""
    notebook = student_copy(master)
    sources = {grading(cell).get("grade_id"): cell.source for cell in cells}
    for cell in notebook.cells:
        cell.source = sources.get(grading(cell)["grade_id"], cell.source)
    return notebook


@contextlib.contextmanager
def _class_of(master: Master, students: int) -> Iterator[Path]:
    """Yield a course folder in nbgrader's layout, which `course grade` reads too."""
    solved = _handout_with(master, [each.answer for each in master.exercises])
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(students):
            path = Path(scratch, "submitted", f"s{number % 2}{number}", "work", master.path.name)
            path.parent.mkdir(parents=True)
            nbformat.write(solved, path)
        yield Path(scratch)


def by_course(assignment: str, students: int) -> Figures:
    master = find_master(assignment, None)
    with _class_of(master, students) as folder:
        command = [BIN / "course", "grade", assignment, "submitted", "--grading-dir", "grading"]
        costs = run_together(command, folder=folder)
        table = pd.read_csv(folder / "grades.csv")
    coded = [each.name for each in master.exercises if each.test]
    return costs | {"points": float(table[coded].to_numpy().sum())}


def by_nbgrader(assignment: str, students: int) -> Figures:
    """Each of two processes takes half the class, on one thread and with no sandbox."""
    master = find_master(assignment, None)
    source = _handout_with(master, master.notebook.cells)
    with _class_of(master, students) as folder:
        (folder / "source/work").mkdir(parents=True)
        nbformat.write(source, folder / "source/work" / master.path.name)
        run_together([BIN / "nbgrader", "generate_assignment", "work"], folder=folder)
        command = ["env", "OMP_NUM_THREADS=1", BIN / "nbgrader", "autograde", "work", "--student"]
        costs = run_together([*command, "s0*"], [*command, "s1*"], folder=folder)
        with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
            points = sum(each.code_score for each in book.assignment_submissions("work"))
    return costs | {"points": points}
