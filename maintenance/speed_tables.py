"""The tables of `make bench`'s figures, each the median of its runs."""

from collections.abc import Iterable
from statistics import median
from typing import Any

Records = dict[str, dict[str, Any]]

RUN_ALL = "Run All, lessons 01 to 07"
IN_README = [
    "Tagging as well as spaCy",
    "Grading 30 notebooks",
    "Labelling 100,000 reviews",
    RUN_ALL,
]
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
    for work in records:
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
    rows = []
    for work in filter(records.__contains__, IN_README):
        ours, theirs = _sides(records, work)[:2]
        times = [f"{_time(side)}, {side['name']}" for side in (ours, theirs)]
        rows.append([work, *times, _ratio(theirs, ours)])
    return table(["Work", "The course", "Beside", "Faster by"], rows)


def by_lesson(records: Records) -> str:
    if RUN_ALL not in records:
        return ""
    (now, then), rows = _sides(records, RUN_ALL), []
    forms = {"seconds": "{:.0f} s", "score": "{:.3f}", "gigabytes": "{:.1f} GB"}
    for n in sorted(key[:2] for key in now if key.endswith(" score")):
        pairs = [
            f"{form} ({form})".format(now[f"{n} {key}"], then[f"{n} {key}"])
            for key, form in forms.items()
        ]
        rows.append([n, *pairs, f"{now[f'{n} second peak']:.1f} GB"])
    return table(["Lesson", "Time", "Score", "Peak memory", "After a second Run All"], rows)


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _sides(records: Records, work: str) -> list[dict[str, Any]]:
    return [
        {key: median(run[key] for run in side["runs"]) for key in side["runs"][0]}
        | {"name": side["name"], "runs": len(side["runs"])}
        for side in records[work]["sides"]
    ]


def _time(side: dict[str, Any]) -> str:
    return f"{side['seconds']:,.{int(side['seconds'] < 20)}f} s"


def _ratio(side: dict[str, Any], first: dict[str, Any]) -> str:
    if "gflops" in side:
        return f"{side['gflops'] / first['gflops']:.0%} of its rate"
    return f"{side['seconds'] / first['seconds']:.2f}x"
