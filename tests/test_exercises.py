"""Every exercise notebook: its form, its students' copy, and what right and wrong answers earn."""

import ast
import re

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.utils import determine_grade

from course_grader.autograde import grade_notebook, model_answers, unrun
from course_grader.cells import Cell
from course_grader.handout import student_copy
from course_grader.masters import checkout, grading, hidden_tests, read_master, tags
from course_grader.outline import Outline
from course_grader.sandbox import Sandbox, why_unavailable
from course_grader.work import Work

MASTERS = sorted((checkout() / "instructor" / "source").glob("*.ipynb"))
COPIES = checkout() / "lessons" / "exercises"
SOLUTION = re.compile(r"### BEGIN SOLUTION\n(.*?)### END SOLUTION", re.DOTALL)


@pytest.fixture(params=MASTERS, ids=lambda path: path.stem)
def master(request):
    return read_master(request.param)


@pytest.fixture(scope="module")
def sandbox():
    return Sandbox(confined=why_unavailable() is None, cell_seconds=180)


def coded(master):
    return [exercise for exercise in master.exercises if exercise.test]


def graded_with(master, sandbox, answer_of):
    handout = student_copy(master)
    answers = {exercise.answer_name: answer_of(exercise) for exercise in coded(master)}
    cells = [
        Cell(cell.name, cell.kind, answers.get(cell.name, cell.source))
        for cell in model_answers(master, handout)
    ]
    return grade_notebook(cells, Outline(master, handout), sandbox)


def squeeze(text):
    return "".join(text.split())


def test_each_lesson_has_a_master_and_each_master_a_copy():
    lessons = sorted((checkout() / "lessons").glob("[0-9][0-9]_*.ipynb"))
    assert {f"{lesson.stem}_exercises" for lesson in lessons} <= {path.stem for path in MASTERS}
    assert sorted(path.name for path in COPIES.glob("*.ipynb")) == [path.name for path in MASTERS]


def test_the_master_is_complete(master):
    cells, count = master.notebook.cells, len(master.exercises)
    assert count >= 5
    assert len(coded(master)) < count, "there is no written answer"
    assert any(exercise.starter for exercise in master.exercises), "there is no find-the-bug"
    assert sum("<details>" in cell.source for cell in cells) >= count, "a hint is missing"
    assert sum("solution" in tags(cell) for cell in cells) >= count, "an explanation is missing"
    assert not any(cell.get("outputs") for cell in cells), "masters are stored without outputs"
    headings = re.findall(
        r"^## Exercise .*\((\d+) points?\)", "\n".join(c.source for c in cells), re.M
    )
    assert [float(points) for points in headings] == [each.points for each in master.exercises]
    for exercise in coded(master):
        assert exercise.points > 0
        assert "assert" in hidden_tests(exercise.test), f"{exercise.name} has no hidden test"
        assert exercise.other_answer, f"{exercise.name} has no second right answer"
        assert exercise.wrong_answer, f"{exercise.name} has no plausible wrong answer"
        public = ast.parse(exercise.test.source.split("### BEGIN HIDDEN TESTS")[0])
        for node in ast.walk(public):
            assert not isinstance(node, ast.Assert) or node.msg, f"{exercise.name}: a bare assert"


def test_the_copy_is_current(master):
    stored = nbformat.read(COPIES / master.path.name, as_version=4)
    assert stored == student_copy(master), f"run `course exercises {master.name}`"


def test_the_copy_holds_no_solution_or_hidden_test(master):
    stored = (COPIES / master.path.name).read_text(encoding="utf-8")
    assert not re.search("BEGIN SOLUTION|HIDDEN TESTS", stored)
    visible = squeeze("".join(cell.source for cell in nbformat.reads(stored, 4).cells))
    secrets = [cell.source for cell in master.notebook.cells if "solution" in tags(cell)]
    for exercise in master.exercises:
        secrets += filter(None, [exercise.answer.source, exercise.other_answer])
        secrets += [
            part for part in SOLUTION.findall(exercise.answer.source) if len(squeeze(part)) > 30
        ]
        if exercise.test:
            hidden = hidden_tests(exercise.test)
            asserts = [node for node in ast.parse(hidden).body if isinstance(node, ast.Assert)]
            lines = [ast.get_source_segment(hidden, node) for node in asserts]
            secrets.append(hidden)
            assert not lines or any(squeeze(line) not in visible for line in lines), exercise.name
    assert [secret for secret in secrets if squeeze(secret) in visible] == []


@pytest.mark.parametrize("with_ids", [True, False])
def test_no_coded_answer_or_hint_is_taken_for_a_written_answer(master, with_ids):
    outline = Outline(master, student_copy(master))
    for style in (lambda each: each.answer.source, lambda each: each.other_answer):
        answers = {exercise.answer_name: style(exercise) for exercise in coded(master)}
        cells = [
            Cell(name if with_ids else None, cell.kind, answers.get(name, cell.source))
            for name, cell in outline.cells.items()
        ]
        exercises = unrun(Work(cells, outline)).exercises
        assert [name for name, each in exercises.items() if each.score is None] == []


def test_the_solutions_earn_full_marks(master, sandbox):
    handout = student_copy(master)
    cells = model_answers(master, handout)
    result = grade_notebook(cells, Outline(master, handout), sandbox, run_demos=True)
    ran = zip(result.cells, result.outcomes, strict=True)
    assert {cell.name: outcome for cell, outcome in ran if outcome.error} == {}
    for exercise in coded(master):
        graded = result.exercises[exercise.name]
        assert graded.score == exercise.points, f"{exercise.name}: {graded.hidden_error}"


def test_a_right_answer_in_another_style_earns_full_marks(master, sandbox):
    result = graded_with(master, sandbox, lambda exercise: exercise.other_answer)
    for exercise in coded(master):
        graded = result.exercises[exercise.name]
        assert (graded.score, graded.doubt) == (exercise.points, ""), f"{exercise.name}: {graded}"


def test_each_wrong_answer_runs_and_loses_its_marks(master, sandbox):
    result = graded_with(master, sandbox, lambda exercise: exercise.wrong_answer)
    errors = {cell.name: ran.error for cell, ran in zip(result.cells, result.outcomes, strict=True)}
    for exercise in coded(master):
        graded = result.exercises[exercise.name]
        assert graded.score == 0, f"the wrong answer to {exercise.name} passes"
        assert errors[exercise.answer_name] is None and not graded.status
        assert "not started" not in graded.message
        cause = errors[exercise.name] or graded.hidden_error
        assert not cause.startswith("NameError"), f"{exercise.name} fails by a slip: {cause}"


def test_the_blank_copy_runs_to_its_end_and_earns_nothing(master, tmp_path, monkeypatch):
    """One real kernel plays the learner, and then runs the master's tests as a grader would."""
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    for variable in ("COURSE_DATA_DIR", "COURSE_RUNS_DIR", "COURSE_CACHE_DIR"):
        monkeypatch.setenv(variable, str(tmp_path))
    notebook = student_copy(master)
    learners, tests = list(notebook.cells), [exercise.test for exercise in coded(master)]
    strict = nbformat.v4.new_code_cell("%env NBGRADER_EXECUTION=validate")
    notebook.cells += [strict, *tests]
    client = NotebookClient(notebook, timeout=180, allow_errors=True, kernel_name="python3")
    client.execute(cwd=tmp_path)

    for cell in learners:
        outputs = cell.get("outputs", [])
        assert [output.evalue for output in outputs if output.output_type == "error"] == []
        said = "".join(output.get("text", "") for output in outputs)
        assert "not yet" not in said
        if cell.cell_type == "code" and grading(cell).get("grade"):
            assert "not started" in said, outputs
    for test in tests:
        assert any(output.output_type == "error" for output in test.outputs)
        assert determine_grade(test)[0] == 0
