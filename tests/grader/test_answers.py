"""Where students put their answers. Each is found, or else a person is asked to look."""

import copy
import json

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_grader.autograde import grade_notebook
from course_grader.cells import read_cells
from course_grader.outline import Outline
from course_grader.sandbox import Sandbox

pytestmark = pytest.mark.usefixtures("in_process")

RIGHT = "def double(x):\n    return 2 * x"
WRONG = "def double(x):\n    return 6"
# Places in the handout, which has: setup, task, answer, check, demo, task, answer, check, task,
# written answer and closing note.
TOP, ABOVE_STUB, BELOW_STUB, UNDER_CHECK, UNDER_QUESTION, END = 0, 2, 3, 4, 9, 11


@pytest.fixture(params=["as handed out", "ids and metadata lost"])
def graded(request, shared_room):
    def grade(notebook, *added):
        """Grade the notebook with cells added at these places; text is code."""
        for at, cell in sorted(added, key=lambda each: each[0])[::-1]:
            notebook.cells.insert(at, new_code_cell(cell) if isinstance(cell, str) else cell)
        if "lost" in request.param:
            for cell in notebook.cells:
                cell.metadata = {}
                del cell["id"]
        cells = read_cells(json.dumps(notebook), shared_room.handout)
        return grade_notebook(
            cells, Outline(shared_room.master, shared_room.handout), Sandbox()
        ).exercises

    return grade


@pytest.mark.parametrize(
    ("in_stub", "added"),
    [
        (None, [(UNDER_CHECK, RIGHT)]),
        (None, [(ABOVE_STUB, RIGHT)]),
        (None, [(TOP, "def double(x):\n    return x * (THREE - 1)")]),
        (WRONG, [(END, RIGHT)]),
        (RIGHT, [(BELOW_STUB, WRONG), (END, "del double")]),
        ("def double(x):\n    return helper(x)", [(END, "helper = lambda x: 2 * x")]),
        (
            "double = partial(mul, 2)",
            [(END, "from operator import *\nfrom functools import partial")],
        ),
        ("def double(x):\n    return x * len(two)", [(TOP, "two = []"), (END, "two.extend('ab')")]),
        ("def double(x):\n    return x * k", [(ABOVE_STUB, "k = 1"), (END, "k = 2")]),
        ("print('é'); double = lambda x: 2 * x; 1 / 0", []),
        ("if True:\n    @(lambda f: f)\n    def double(x):\n        return 2 * x", []),
        ("globals()['double'] = lambda x: 2 * x", []),
    ],
)
def test_a_right_answer_earns_its_marks_wherever_it_stands(shared_room, graded, in_stub, added):
    notebook = shared_room.blank()
    notebook.cells[2].source = in_stub or notebook.cells[2].source
    double = graded(notebook, *added)["double"]
    assert (double.score, double.doubt) == (2, "")


@pytest.mark.parametrize("name", ["last-answer", "double", "setup", "demo"])
def test_an_answer_typed_into_another_cell_or_a_copy_of_it(shared_room, graded, name):
    notebook = shared_room.solved()
    notebook.cells[2] = shared_room.blank().cells[2]
    pasted = copy.deepcopy(shared_room.cell(notebook, name))
    pasted.source = RIGHT
    found = graded(copy.deepcopy(notebook), (UNDER_CHECK, pasted))
    assert [each.score for each in found.values()] == [2, 3, 0]
    shared_room.cell(notebook, name).source += f"\n\n{RIGHT}"
    assert [each.score for each in graded(notebook).values()] == [2, 3, 0]


def test_answers_alone_in_a_new_notebook(graded):
    found = graded(new_notebook(), (0, f"{RIGHT}\ndef last(items):\n    return items[-1]"))
    assert [each.score for each in found.values()] == [2, 3, 0]


@pytest.mark.parametrize(
    ("in_stub", "added", "doubt"),
    [
        ("def twice(x):\n    return 2 * x", [], "twice is defined, but no answer uses it"),
        (WRONG, [(UNDER_CHECK, RIGHT.replace("double", "double_2"))], "double_2 is defined"),
        ("y = 2 * x", [], "there is code, but no double"),
        (WRONG, [(END, new_markdown_cell(RIGHT))], "double is defined in text"),
        (WRONG, [(END, "# def double(x): return 2 * x")], "double is defined in text"),
        (WRONG, [(UNDER_CHECK, new_markdown_cell("![](photo.png)"))], "text or a picture"),
        ("def double(x):\n    y = 2 * x", [(BELOW_STUB, "    return y")], "not whole code"),
        (WRONG, [(END, f"{WRONG} + {n}") for n in range(1, 6)], "only 5 of its versions"),
        (f"{RIGHT}\nI hope this is right!", [], "something that is not Python"),
        (None, [(END, new_markdown_cell(f"{RIGHT}\n\nfrom course_utils import check"))], "in text"),
        ("def double(x)\n    return 2 * x", [], ""),
        (f"{RIGHT}\n{WRONG}", [], "twice in one cell"),
        ("double = lambda x: f(x)", [(END, new_markdown_cell("def f(x): ..."))], "f is defined"),
        (WRONG, [(UNDER_CHECK, "print(double(3))")], ""),
        ("def double(x):\n    return 0", [(BELOW_STUB, "THREE = 3 - 0")], ""),
    ],
)
def test_what_may_be_an_answer_is_no_final_zero(shared_room, graded, in_stub, added, doubt):
    notebook = shared_room.solved(double=in_stub) if in_stub else shared_room.blank()
    double = graded(notebook, *copy.deepcopy(added))["double"]
    assert double.score == 0 and doubt in double.doubt and bool(double.doubt) == bool(doubt)
    assert "not started" not in double.message


def test_a_check_that_passed_for_the_student_is_no_final_zero(shared_room, graded):
    notebook = shared_room.solved(double="def double(x):\n    return deleted_helper(x)")
    notebook.cells[3].outputs = [new_output("stream", text="✓ Exercise 1: passed.\n")]
    double = graded(notebook)["double"]
    assert double.score == 0 and "passed in the notebook" in double.doubt


def test_a_pass_that_rests_on_changed_given_code_is_not_final(shared_room, graded):
    answer = "THREE = 3.0\ndef double(x):\n    return x * (THREE - 1)"
    assert "THREE was redefined" in graded(shared_room.solved(double=answer))["double"].doubt


@pytest.mark.parametrize("at", [TOP, UNDER_CHECK, UNDER_QUESTION, END])
@pytest.mark.parametrize(
    "cell",
    [
        new_markdown_cell("Because."),
        new_code_cell("# Because."),
        new_code_cell("Because it is so."),
        new_code_cell("answer = 'Because it is so.'"),
    ],
)
def test_a_written_answer_reaches_the_marker_from_anywhere(shared_room, graded, at, cell):
    why = graded(shared_room.solved(), (at, copy.deepcopy(cell)))["why"]
    assert why.score is None and "Because" in why.answer + why.elsewhere


@pytest.mark.parametrize("name", ["why-task", "closing-note", "last-answer"])
def test_a_written_answer_added_to_another_cell(shared_room, graded, name):
    notebook = shared_room.solved()
    shared_room.cell(notebook, name).source += "\n# Because it is so."
    why = graded(notebook)["why"]
    assert why.score is None and "Because" in why.answer + why.elsewhere


def test_scratch_code_is_no_written_answer(shared_room, graded):
    scratch = "for x in range(3):\n    print(double(x) if x is not None else 0)"
    answer = f"{RIGHT}  # twice as much as before\n    # and that is all there is"
    assert graded(shared_room.solved(double=answer), (UNDER_CHECK, scratch))["why"].score == 0


TASK = "## Double a number\n\nWrite `double`, which returns twice\nits argument, whatever its type."
OLDER = "## Double it\n\nWrite `double`, which gives\nback twice its argument."
HINT = "<details>\n<summary>Hint</summary>\n\n{}\n\n</details>"


@pytest.mark.parametrize("with_ids", [True, False])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (TASK, TASK.replace("twice\nits", "twice its")),
        (TASK, OLDER),
        (TASK, f"{OLDER} Because."),
        (TASK, f"{OLDER}\n\nBecause."),
        (TASK, TASK.replace("twice", "twice (Because)")),
        (TASK, "Because it must remember."),
        (HINT.format("Add."), "<details open><summary>Hint</summary>\n\nAdd.\n</details>"),
        (HINT.format("Add."), HINT.format("Try multiplying by two.")),
        (HINT.format("Add."), HINT.format("Add. Because.")),
        (HINT.format("Add."), HINT.format("Multiply.\n\nBecause.")),
        (HINT.format("Add."), HINT.format("Multiply.") + "\nBecause."),
        (HINT.format("Add."), HINT.format("Add.") + "\n\n" + HINT.format("Because.")),
    ],
)
def test_older_wording_is_no_answer_but_what_is_added_to_it_may_be(room, ours, theirs, with_ids):
    notebook = room.solved()
    room.cell(room.handout, "double-task").source = ours
    room.cell(notebook, "double-task").source = theirs
    if not with_ids:
        notebook.cells[1] = new_markdown_cell(theirs)
    why = written_answer(room, notebook)
    assert ("Because" in why.elsewhere, why.score is None) == ("Because" in theirs,) * 2


def test_a_question_edited_into_its_answer_reaches_the_marker(room):
    notebook = room.solved()
    room.cell(room.handout, "why-task").source = "## Why?\n\nThe state is lost / kept at each step."
    room.cell(notebook, "why-task").source = "## Why?\n\nThe state is kept at each step."
    assert written_answer(room, notebook).answer.endswith("The state is kept at each step.")


def test_an_older_copy_of_a_given_function_is_no_misnamed_answer(room):
    notebook = room.blank()
    for each, body in ((notebook, "3"), (room.handout, "THREE")):
        room.cell(each, "setup").source += f"\ndef three():\n    return {body}"
    cells = read_cells(json.dumps(notebook), room.handout)
    assert (
        not grade_notebook(cells, Outline(room.master, room.handout), Sandbox())
        .exercises["double"]
        .doubt
    )


def written_answer(room, notebook):
    cells = read_cells(json.dumps(notebook), room.handout)
    return grade_notebook(cells, Outline(room.master, room.handout), Sandbox()).exercises["why"]
