"""Keeping measured figures, and writing their tables into docs/results.md and the README."""

import json
import os
import platform
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

from course_utils.files import atomic_path
from maintenance import speed_tables
from maintenance.claims import SEEDS
from maintenance.notebooks import ROOT, read_lesson
from maintenance.speed_tables import Records, table

BASELINES = {
    "01": "Kneser-Ney",
    "02": "Kneser-Ney",
    "03": "TF-IDF and an SVM",
    "04": "TF-IDF and an SVM",
    "05": "NB-SVM",
    "06": "Kneser-Ney",
    "07": "Kneser-Ney, in the same windows",
    "08": "a linear model on a window",
    "09": "TF-IDF on the same labels",
    "10": "Kneser-Ney",
    "A": "NB-SVM",
    "project": "TF-IDF and an SVM",
}
LEVEL_WITHIN = {"val_loss": 0.01, "test_accuracy": 0.005}  # about what another seed changes


def record(file: str, name: str, figures: dict[str, Any]) -> None:
    """Keep one lesson's or benchmark's figures in docs/`file`, and rewrite the tables."""
    records = _read(file) | {name: figures | {"hardware": _hardware()}}
    with atomic_path(ROOT / "docs" / file) as partial:
        partial.write_text(json.dumps(records, indent=1, sort_keys=True) + "\n", encoding="utf-8")
    write_tables()


def write_tables() -> None:
    """Fill each ``<!-- table: NAME -->`` … ``<!-- end -->`` span from the kept figures."""
    lessons, benchmarks = _read("results.json"), _read("benchmarks.json")
    machines = {figures["hardware"] for figures in (lessons | benchmarks).values()}
    tables = {
        "headline": _headline_table(lessons),
        "lessons": _lessons_table(lessons),
        "benchmarks": speed_tables.every_side(benchmarks),
        "speed": speed_tables.headline(benchmarks),
        "run_all": speed_tables.by_lesson(benchmarks),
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
        if stem == "project_template":  # its example is not meant to score well
            continue
        title = read_lesson(stem).cells[0].source.splitlines()[0].lstrip("# ")
        metrics = run["metrics"]
        baseline = f"{_number(metrics, 'baseline')}, {BASELINES[stem.partition('_')[0]]}"
        link = f"[{title}](lessons/{stem}.ipynb)"
        rows.append([link, _score(metrics), baseline, _winner(metrics), _minutes(run)])
    return table(["Lesson", "Score", "Baseline", "Ahead", "Run All"], rows)


def _lessons_table(lessons: Records) -> str:
    rows = []
    for stem, run in lessons.items():
        path, metrics = SEEDS / f"{stem}.json", run["metrics"]
        seeds = json.loads(path.read_bytes()).values() if path.exists() else []
        others = ", ".join(_number(other, _metric(other)) for other in seeds)
        scores = [_score(metrics), others, _number(metrics, "baseline")]
        costs = [_minutes(run), f"{run['first_plot_seconds']:.0f} s", _gigabytes(run)]
        rows.append([stem.partition("_")[0], *scores, *costs, run["data"]])
    header = ["Lesson", "Score", "Other seeds", "Baseline", "Run All", "First plot", "Peak memory"]
    return table([*header, "Data"], rows)


def _metric(metrics: dict[str, float]) -> str:
    return "test_accuracy" if "test_accuracy" in metrics else "val_loss"


def _number(metrics: dict[str, float], name: str) -> str:
    return format(metrics[name], ".3f" if _metric(metrics) == "val_loss" else ".1%")


def _score(metrics: dict[str, float]) -> str:
    return f"{_metric(metrics).partition('_')[2]} {_number(metrics, _metric(metrics))}"


def _winner(metrics: dict[str, float]) -> str:
    lead = metrics[_metric(metrics)] - metrics["baseline"]
    if abs(lead) < LEVEL_WITHIN[_metric(metrics)]:
        return "level"
    return "the network" if (lead < 0) == (_metric(metrics) == "val_loss") else "the baseline"


def _gigabytes(run: dict[str, Any]) -> str:
    return f"{run['peak_gigabytes']:.1f} GB"


def _minutes(run: dict[str, Any]) -> str:
    return f"{run['seconds'] / 60:.1f} min"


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
