"""Grading a class: what has changed is run, and recorded in the gradebook as it finishes."""

import contextlib
import hashlib
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from tqdm import tqdm

from course_grader.attempts import grade_submission
from course_grader.autograde import grade_notebook, model_answers
from course_grader.cells import Cell
from course_grader.folder import GradingFolder
from course_grader.gradebook import Gradebook, Mark
from course_grader.handout import student_copy
from course_grader.masters import Master, hidden_tests, tags
from course_grader.outline import Outline
from course_grader.reports import GRADER_ERROR, Report, report_on
from course_grader.results import Result
from course_grader.sandbox import Sandbox, environment_digest
from course_grader.submissions import Submission
from course_grader.work import Work
from course_utils.errors import InputError

MASTER_KEY = ".master"  # no student's key holds a dot


class Batch:
    """One assignment's grading, whose state is kept in `folder` from one run to the next."""

    def __init__(self, master: Master, folder: GradingFolder, sandbox: Sandbox) -> None:
        self.master, self.folder, self.sandbox = master, folder, sandbox
        self.handout = student_copy(master)
        self.outline = Outline(master, self.handout)
        self.environment = environment_digest()
        self.cancel = threading.Event()

    def grade(self, submissions: list[Submission], jobs: int, force: bool) -> list[Report]:
        """Run what is new, changed or was stopped, and report on all."""
        self._try_master(force)
        book = Gradebook(self.folder.gradebook, self.master, self.handout)
        with contextlib.closing(book):
            present = [each for each in submissions if each.problem != "absent"]
            pending = [each for each in present if force or not self._is_done(each, book)]
            print(f"{len(pending)} to run, {len(present) - len(pending)} already graded.")
            failures = self._run_all(pending, book, jobs)
            return [self._report(each, book, failures.get(each.key)) for each in submissions]

    def _try_master(self, force: bool) -> None:
        """Refuse to give a class zeros for a fault in the master, the install or the limits."""
        cells = model_answers(self.master, self.handout)
        if not force and self.folder.load(MASTER_KEY)[0] == self._digest(cells):
            return
        print("Trying the master's own solutions first.", flush=True)
        try:
            result = self._run(cells)
        except RuntimeError as error:
            raise InputError(f"Nothing was graded. {error}.") from error
        for exercise in self.master.exercises:
            graded = result.exercises[exercise.name]
            if exercise.test and graded.score != exercise.points:
                errors = [outcome.error for outcome in result.outcomes] + [graded.hidden_error]
                raise InputError(
                    f"Nothing was graded, because the master itself fails {exercise.name!r} here "
                    f"({next(filter(None, errors))}) Mend it, or raise --timeout or --memory."
                )
        self.folder.save(MASTER_KEY, self._digest(cells), result)

    def _is_done(self, submission: Submission, book: Gradebook) -> bool:
        """A stop may be the machine's doing, so it is tried again until someone marks it."""
        digest, result = self.folder.load(submission.key)
        if not result or digest != self._digest_of(submission) or not book.has(submission.key):
            return False
        marks = book.marks(submission.key)
        stopped = [name for name, graded in result.exercises.items() if graded.status]
        return bool(submission.problem) or all(marks[name].by_hand for name in stopped)

    def _run_all(self, pending: list[Submission], book: Gradebook, jobs: int) -> dict[str, str]:
        """Record each result as it arrives. Return the errors of the grader's own, by student."""
        failures = {}
        pool = ThreadPoolExecutor(jobs)
        try:
            running = {
                pool.submit(grade_submission, each, self.outline, self._run): each
                for each in pending
            }
            finished = _as_completed(running)
            for future in tqdm(finished, total=len(pending), unit="student", disable=not pending):
                submission = running[future]
                try:
                    result, earlier = future.result(), self.folder.load(submission.key)[1]
                    book.record(submission.key, result, self._changed(earlier, result))
                    self.folder.save(submission.key, self._digest_of(submission), result)
                except Exception as error:  # one submission must never stop the rest
                    book.discard_unsaved()
                    failures[submission.key] = f"{type(error).__name__}: {error}".split("\n")[0]
        except BaseException:
            self.cancel.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
        return failures

    def _changed(self, earlier: Result | None, now: Result) -> set[str]:
        """Return the exercises whose answers differ, reading both notebooks by today's handout."""
        if earlier is None:
            return set(now.exercises)
        works = [Work(result.cells, self.outline) for result in (earlier, now)]
        changed = set()
        for exercise in self.master.exercises:
            name, before = exercise.answer_name, earlier.exercises.get(exercise.name)
            texts = {(work.answer(name), work.elsewhere(name)) for work in works}
            other_files = now.exercises[exercise.name].other_files
            if len(texts) > 1 or (before and other_files not in before.other_files):
                changed.add(exercise.name)
        return changed

    def _report(self, submission: Submission, book: Gradebook, failure: str | None) -> Report:
        if submission.problem == "absent":
            zeros = {exercise.name: Mark(0) for exercise in self.master.exercises}
            return Report(submission, zeros, ["absent"])
        result = self.folder.load(submission.key)[1]
        if failure or result is None:
            return Report(submission, {}, [GRADER_ERROR], [failure or "result lost"])
        return report_on(submission, result, book.marks(submission.key), self.master)

    def _run(self, cells: list[Cell]) -> Result:
        return grade_notebook(cells, self.outline, self.sandbox, self.cancel)

    def _digest_of(self, submission: Submission) -> str:
        return self._digest((submission.attempts, submission.problem, submission.doubt))

    def _digest(self, work: object) -> str:
        """Sum up everything that a result depends on."""
        inputs = (
            work,
            [(cell.source, sorted(tags(cell))) for cell in self.handout.cells],
            [
                (exercise.name, exercise.points, exercise.test and hidden_tests(exercise.test))
                for exercise in self.master.exercises
            ],
            (self.sandbox.confined, float(self.sandbox.cell_seconds), self.sandbox.memory_mb),
            self.environment,
        )
        return hashlib.sha256(repr(inputs).encode()).hexdigest()


def _as_completed(futures: Iterable[Future[Result]]) -> Iterator[Future[Result]]:
    """Wait a little at a time, since on Windows Ctrl-C cannot break into a wait."""
    waiting = set(futures)
    while waiting:
        done, waiting = wait(waiting, timeout=0.5, return_when=FIRST_COMPLETED)
        yield from done
