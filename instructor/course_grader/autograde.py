"""Grading one notebook: a coded exercise earns its points if any version of its answer passes."""

import threading
from collections import defaultdict
from dataclasses import replace

import nbformat
from nbformat import NotebookNode

from course_grader import doubts
from course_grader.cells import Cell, read_cells
from course_grader.masters import Exercise, Master
from course_grader.outline import Outline
from course_grader.results import ExerciseResult, Result
from course_grader.runner import Outcome
from course_grader.sandbox import Sandbox
from course_grader.statements import Statement, bound
from course_grader.trials import Bench, Plan, Trial
from course_grader.work import MAX_VERSIONS, Work

PASSED = "Passed the public check and the tests on other inputs."


def model_answers(master: Master, handout: NotebookNode) -> list[Cell]:
    """Return the handout as a student with the master's solutions would hand it in."""
    answers = {exercise.answer_name: exercise.answer.source for exercise in master.exercises}
    return [
        Cell(cell.name, cell.kind, answers.get(cell.name or "", cell.source))
        for cell in read_cells(nbformat.writes(handout), handout)
    ]


def grade_notebook(
    submitted: list[Cell],
    outline: Outline,
    sandbox: Sandbox,
    cancel: threading.Event | None = None,
    run_demos: bool = False,
) -> Result:
    """Run a submission, and score each coded exercise all or nothing."""
    work = Work(submitted, outline)
    trials = _try_answers(work, Bench(outline, sandbox, cancel, run_demos))
    result = unrun(work)
    for exercise in outline.master.exercises:
        if exercise.test:
            result.exercises[exercise.name] = _score(exercise, work, trials[exercise.name])
    result.outcomes = _outcomes(work, trials)
    return result


def unrun(work: Work) -> Result:
    """Return what can be said without running anything: no points, and what there is to mark."""
    cells = [cell for cell, _ in work.restored()]
    result = Result(cells, [Outcome()] * len(cells))
    for exercise in work.outline.master.exercises:
        answer, elsewhere = work.answer(exercise.answer_name), work.elsewhere(exercise.answer_name)
        graded = ExerciseResult(answer, 0, "" if answer else "No answer.", elsewhere=elsewhere)
        if not exercise.test and (answer or elsewhere):
            graded.score, graded.message = None, ""
            graded.doubt = "" if answer else "the answer cell is empty, but there is text elsewhere"
        result.exercises[exercise.name] = graded
    return result


def _try_answers(work: Work, bench: Bench) -> dict[str, list[Trial]]:
    """Try each version of an answer, with only the code it needs, and at last the whole notebook.

    So scratch work costs right answers nothing, and what passes in Run All passes here.
    """
    trials: dict[str, list[Trial]] = defaultdict(list)
    failing = [exercise for exercise in work.outline.master.exercises if exercise.test]

    def attempt(plan: Plan, tried: list[Exercise], restarts: bool = True) -> None:
        if tried:
            for name, trial in bench.run(plan, tried, failing, restarts).items():
                trials[name].append(trial)
            failing[:] = [each for each in failing if not trials[each.name][-1].passed]

    plan: dict[str | None, list[Statement]] = {}
    for number in range(MAX_VERSIONS):
        versions = {each.answer_name: work.versions[each.answer_name] for each in failing}
        plan |= {name: found[number] for name, found in versions.items() if number < len(found)}
        attempt(plan, [e for e in failing if not number or number < len(versions[e.answer_name])])

    whole = _whole_notebook(work)
    if {each for statements in whole.values() for each in statements} != work.used:
        unstopped = [e for e in failing if not doubts.stop(trials[e.name])]
        attempt(whole, unstopped, restarts=False)
    return trials


def _whole_notebook(work: Work) -> Plan:
    """Plan all the student's code, but none that would replace what a check measures with."""
    outline = work.outline
    plan: dict[str | None, list[Statement]] = defaultdict(list)
    yardsticks, order = set().union(*outline.yardsticks.values()), [None, *outline.cells]
    for piece in work.pieces.values():
        # Code above the stub goes below it, or the stub would undo it.
        after = max(piece.after, outline.section.get(piece.after), key=order.index)
        plan[after] += [s for s in piece.statements if not doubts.redefined([s], yardsticks)]
    return plan


def _score(exercise: Exercise, work: Work, trials: list[Trial]) -> ExerciseResult:
    answer, trial = work.answer(exercise.answer_name), _telling(trials)
    if trial.passed:
        doubt = doubts.about_a_pass(exercise, work)
        return ExerciseResult(answer, exercise.points, PASSED, doubt=doubt)
    graded = ExerciseResult(answer, 0, _verdict(trial))
    if not trial.checked.error:
        graded.hidden_error = trial.hidden.error
    if stop := doubts.stop(trials):
        graded.status, graded.doubt = stop.stopped or "", (stop.error or "").rstrip(".")
    else:
        graded.doubt = doubts.about_a_failure(exercise, work, trials)
        if graded.doubt and not work.versions[exercise.answer_name]:  # only the stub was run
            names = " and ".join(sorted(work.outline.defines[exercise.answer_name]))
            graded.message = f"No code that defines {names} was found."
    return graded


def _telling(trials: list[Trial]) -> Trial:
    """Return the trial that got furthest, and of equals the first."""
    return max(trials, key=lambda trial: (trial.passed, not trial.checked.error))


def _verdict(trial: Trial) -> str:
    """Say why an answer failed, in words that give nothing of the hidden tests away."""
    if not trial.checked.error:
        stopped = trial.hidden.stopped
        cause = f"were stopped ({stopped})" if stopped else "failed"
        return f"The public check passed, but the tests on other inputs {cause}."
    mended = bound(each for each, outcome in trial.own.items() if not outcome.error)
    for statement, outcome in trial.own.items():
        if outcome.error and not statement.binds & mended:
            return f"Your answer cell failed. {outcome.error}"
    printed = trial.checked.output.strip()
    return printed if {"✗", "○"} & set(printed) else f"{printed}\n{trial.checked.error}".strip()


def _outcomes(work: Work, trials: dict[str, list[Trial]]) -> list[Outcome]:
    """Return an outcome for each cell of the rebuilt notebook, for the marker to see."""
    given = dict(next((each[0].given for each in trials.values()), {}))
    own: dict[Statement, Outcome] = {}
    for name, tried in trials.items():
        given[name] = _telling(tried).checked
        own |= _telling(tried).own
    outcomes = []
    for cell, at in work.restored():
        if at is None:
            outcomes.append(given.get(cell.name or "", Outcome()))
        else:
            ran = [own[each] for each in work.pieces[at].statements if each in own]
            failure = next((each for each in ran if each.error), Outcome())
            outcomes.append(replace(failure, output="".join(each.output for each in ran)))
    return outcomes
