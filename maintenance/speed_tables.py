"""The tables of `make bench`'s figures, each the median of its runs."""

from collections.abc import Iterable
from statistics import median
from typing import Any

Records = dict[str, dict[str, Any]]

RUN_ALL = "Run All, lesson "  # and its number; these have a table of their own
IN_README = ["Tagging as well as spaCy", "Grading 30 notebooks", "Labelling 100,000 reviews"]
RESULTS = {
    "gflops": "{:.0f} GFLOP/s",
    "loss": "loss {:.3f}",
    "carried_loss": "{:.3f} with the state carried",
    "accuracy": "{:.1%}",
    "seconds_to_near": "within 0.2 points after {:.0f} s",
    "points": "{:.0f} points",
}


def every_side(records: Records) -> str:
    rows = []
    for work in (work for work in records if not work.startswith(RUN_ALL)):
        sides = _sides(records, work)
        for side in sides:
            memory = f"{side['gigabytes']:.1f} GB" if "gigabytes" in side else ""
            result = ", ".join(
                form.format(side[key]) for key, form in RESULTS.items() if key in side
            )
            first, ratio = (work, "") if side is sides[0] else ("", _ratio(side, sides[0]))
            rows.append(
                [first, side["name"], _time(side), ratio, memory, result, str(side["runs"])]
            )
    header = ["Work", "By", "Time", "To the first", "Peak memory", "Result", "Runs"]
    return table(header, rows)


def headline(records: Records) -> str:
    pairs = {work: _sides(records, work)[:2] for work in IN_README}
    rows = []
    for work, (ours, theirs) in (pairs | {"Run All, lessons 01 to 07": _totals(records)}).items():
        times = [f"{_time(side)}, {side['name']}" for side in (ours, theirs)]
        rows.append([work, *times, _ratio(theirs, ours)])
    return table(["Work", "The course", "Beside", "Faster by"], rows)


def by_lesson(records: Records) -> str:
    rows = []
    for lesson, (now, then) in _lessons(records).items():
        score = f"{now['score']:.3f} ({then['score']:.3f})"
        memory = f"{now['gigabytes']:.1f} GB ({then['gigabytes']:.1f} GB)"
        again, runs = f"{now['second_peak']:.1f} GB", str(now["runs"])
        rows.append([lesson, *_times(now, then), score, memory, again, runs])
    rows.append(["All", *_times(*_totals(records)), "", "", "", ""])
    header = ["Lesson", "Time", "Faster by", "Score", "Peak memory", "After a second Run All"]
    return table([*header, "Runs"], rows)


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _sides(records: Records, work: str) -> list[dict[str, Any]]:
    return [
        {key: median(run[key] for run in side["runs"] if key in run) for key in side["runs"][0]}
        | {"name": side["name"], "runs": len(side["runs"])}
        for side in records[work]["sides"]
    ]


def _lessons(records: Records) -> dict[str, list[dict[str, Any]]]:
    works = [work for work in records if work.startswith(RUN_ALL)]
    return {work.removeprefix(RUN_ALL): _sides(records, work) for work in works}


def _totals(records: Records) -> list[dict[str, Any]]:
    """Return each side of Run All, with the sum of its lessons' medians."""
    return [
        {"name": lessons[0]["name"], "seconds": sum(each["seconds"] for each in lessons)}
        for lessons in zip(*_lessons(records).values(), strict=True)
    ]


def _times(now: dict[str, Any], then: dict[str, Any]) -> list[str]:
    return [f"{_time(now)} ({_time(then)})", _ratio(then, now)]


def _time(side: dict[str, Any]) -> str:
    return f"{side['seconds']:,.{int(side['seconds'] < 20)}f} s"


def _ratio(side: dict[str, Any], first: dict[str, Any]) -> str:
    if "gflops" in side:
        return f"{side['gflops'] / first['gflops']:.0%} of its rate"
    return f"{side['seconds'] / first['seconds']:.2f}x"
