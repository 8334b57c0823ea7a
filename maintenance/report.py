"""Keeping measured figures, and writing their tables into docs/results.md and the README."""

import json
import os
import platform
import re
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from course_utils.files import atomic_path
from maintenance.notebooks import ROOT, read_lesson

Records = dict[str, dict[str, Any]]

HEADLINE_ROWS = " to loss | to accuracy |epoch.*22,500"


def record(file: str, name: str, figures: dict[str, Any]) -> None:
    """Keep one lesson's or benchmark's figures in docs/`file`, and rewrite the tables."""
    records = _read(file) | {name: figures | {"hardware": _hardware()}}
    with atomic_path(ROOT / "docs" / file) as partial:
        partial.write_text(json.dumps(records, indent=1, sort_keys=True) + "\n", encoding="utf-8")
    write_tables()


def write_tables() -> None:
    """Fill each ``<!-- table: NAME -->`` … ``<!-- end -->`` span from the kept figures."""
    lessons, benchmarks = _read("results.json"), _read("benchmarks.json")
    scores = _read("scores.json")
    machines = {figures["hardware"] for figures in (lessons | benchmarks | scores).values()}
    tables = {
        "headline": _headline_table(lessons),
        "lessons": _lessons_table(lessons),
        "benchmarks": _benchmarks_table(benchmarks),
        "headline_benchmarks": _benchmarks_table(
            {name: row for name, row in benchmarks.items() if re.search(HEADLINE_ROWS, name)}
        ),
        "scores": _table(
            ["Work", "Baseline", "Course"],
            ([name, row["baseline"], row["course"]] for name, row in scores.items()),
        ),
        "hardware": "\n".join(f"- {machine}" for machine in sorted(machines)),
    }
    for page in (ROOT / "README.md", ROOT / "docs/results.md"):
        text = re.sub(
            r"(<!-- table: (\w+) -->).*?(<!-- end -->)",
            lambda span: f"{span[1]}\n\n{tables[span[2]]}\n\n{span[3]}",
            page.read_text(encoding="utf-8"),
            flags=re.DOTALL,
        )
        with atomic_path(page) as partial:
            partial.write_text(text, encoding="utf-8")


def _headline_table(lessons: Records) -> str:
    rows = []
    for stem, run in lessons.items():
        title = read_lesson(stem).cells[0].source.splitlines()[0].lstrip("# ")
        rows.append([f"[{title}](lessons/{stem}.ipynb)", *_scores(run), _minutes(run)])
    return _table(["Lesson", "Score", "Baseline", "Run All"], rows)


def _lessons_table(lessons: Records) -> str:
    header = ["Lesson", "Score", "Baseline", "Run All", "First plot", "Peak memory", "Data"]
    rows = (
        [stem[:2], *_scores(run), _minutes(run), f"{run['first_plot_seconds']:.0f} s"]
        + [f"{run['peak_gigabytes']:.1f} GB", run["data"]]
        for stem, run in lessons.items()
    )
    return _table(header, rows)


def _benchmarks_table(benchmarks: Records) -> str:
    def cost(side: dict[str, float]) -> str:
        spent = f"{side['seconds']:.3g} s, {side['peak_gigabytes']:.1f} GB"
        return spent if side["reached"] else f"{spent}; ended at {side['ended_at']}"

    def cells(name: str, row: dict[str, Any]) -> list[str]:
        if "baseline" not in row:
            return [name, "", cost(row["course"]), ""]
        gain = row["baseline"]["seconds"] / row["course"]["seconds"]
        faster = "" if row["baseline"]["reached"] else "over "
        faster += f"{gain:.1f}x" if gain >= 0.5 else f"{1 / gain:.0f}x slower"
        return [name, cost(row["baseline"]), cost(row["course"]), faster * row["course"]["reached"]]

    rows = (cells(name, row) for name, row in benchmarks.items())
    return _table(["Work", "Baseline", "Course", "Faster by"], rows)


def _scores(run: dict[str, Any]) -> list[str]:
    metrics = run["metrics"]
    if "val_loss" in metrics:
        return [f"loss {metrics['val_loss']:.3f}", f"{metrics['baseline']:.3f}"]
    return [f"accuracy {metrics['test_accuracy']:.1%}", f"{metrics['baseline']:.1%}"]


def _minutes(run: dict[str, Any]) -> str:
    return f"{run['seconds'] / 60:.1f} min"


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _read(file: str) -> Records:
    path = ROOT / "docs" / file
    return json.loads(path.read_bytes()) if path.exists() else {}


def _hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return (
        f"{named[1] if named else platform.processor()}, {os.cpu_count()} cores, "
        f"{platform.system()}, Python {platform.python_version()}, "
        f"PyTorch {version('torch')}, Keras {version('keras')}"
    )
