"""Stopwatches."""

import contextlib
import io
import time
from collections.abc import Callable
from statistics import median
from typing import Any, NamedTuple

from course_utils.training.history import History, describe
from course_utils.training.loop import fit


class Training(NamedTuple):
    """What `fit` needs."""

    model: Any
    step: Callable[[Any], Any]
    batches: Any
    evaluate: Any
    steps: int


class NotReached(Exception):
    """A training ended short of its target. Its arguments are its seconds and last check."""


class _Reached(Exception):
    """Ends a training that has met its target."""


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def typical_seconds(work: Callable[[], object]) -> float:
    """Return the median of up to nine runs, for work so brief that one run is mostly noise."""
    times = [seconds(work)]
    while len(times) < 9 and sum(times) < 3:
        times.append(seconds(work))
    return median(times)


def timed(side: Callable[[], float]) -> dict[str, Any]:
    try:
        return {"seconds": round(side(), 4), "reached": True}
    except NotReached as ended:
        spent, check = ended.args
        return {"seconds": round(spent, 4), "reached": False, "ended_at": describe(check)}


def seconds_to(training: Training, checks: int, *, loss: float = 0, accuracy: float = 2) -> float:
    """Return the time spent in training steps until a check finds the loss or accuracy met."""
    spent = 0.0

    def timed_step(batch: Any) -> Any:
        nonlocal spent
        started = time.perf_counter()
        result = training.step(batch)
        spent += time.perf_counter() - started
        return result

    def stop_when_reached(check: dict[str, float]) -> None:
        if check["val_loss"] <= loss or check.get("val_accuracy", 0) >= accuracy:
            raise _Reached

    with contextlib.suppress(_Reached):
        every = -(-training.steps // checks)
        watched = training._replace(step=timed_step)
        history = train(watched, check_every=every, on_check=stop_when_reached)
        raise NotReached(spent, history.checks[-1])
    return spent


def train(training: Training, **options: Any) -> History:
    with contextlib.redirect_stdout(io.StringIO()):
        return fit(*training[:4], steps=training.steps, **options)
