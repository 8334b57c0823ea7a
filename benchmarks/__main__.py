"""`make bench`: measure the work whose name holds any of the given words, or all of it."""

import argparse
import os
from collections.abc import Callable

from benchmarks import characters, grading, run_all, tagging
from benchmarks.labelling import REVIEWS, TITLES, label
from benchmarks.lessons import SPEED_UPS, Figures, packed_gru
from maintenance.report import record
from maintenance.speed_tables import RUN_ALL

Side = Callable[[int], Figures]  # given the number of the run, which some take as their seed


def _labelling(stem: str) -> dict[str, Side]:
    return {
        "`use.py`": lambda _: label(stem, 100_000),
        "a plain loop": lambda _: label(stem, 100_000, plain=True),
    }


def _without(speed_up: str) -> Side:
    return lambda _: packed_gru(SPEED_UPS[speed_up])


def _run_all(lesson: str) -> dict[str, Side]:
    return {
        "as it stands": lambda number: run_all.run_all(lesson, again=number == 0),
        "release 0.1.0": lambda _: run_all.released(lesson),
    }


# The other sides of each piece of work are compared with its first.
WORK: dict[str, dict[str, Side]] = {
    "Tagging as well as spaCy": {
        "lesson 08, with GloVe": tagging.by_lesson,
        "spaCy's trainer": tagging.by_spacy,
        "lesson 08, without GloVe": lambda seed: tagging.by_lesson(seed, glove=False),
    },
    "Grading 30 notebooks": {
        "`course grade`": lambda _: grading.by_course("02", 30),
        "`nbgrader autograde`": lambda _: grading.by_nbgrader("02", 30),
    },
    "Labelling 100,000 reviews": _labelling(REVIEWS),
    "Labelling 100,000 titles": _labelling(TITLES)
    | {
        "`use.py`, with one title of 200,000 words": lambda _: label(TITLES, 100_000, huge=True),
        "`use.py`, on 1,000 rows": lambda _: label(TITLES, 1_000),
        "`use.py`, on 1,000,000 rows": lambda _: label(TITLES, 1_000_000),
    },
    "Lesson 04's training": {"as it stands": lambda _: packed_gru()}
    | {f"without {name}": _without(name) for name in SPEED_UPS},
    "Shakespeare in 10 minutes": {"lesson 06's larger model": characters.longer_run},
    "Arithmetic": {
        "one large matrix product": lambda _: characters.matrix_product(),
        "lesson 01's training": lambda _: characters.arithmetic("01_char_rnn_tensorflow"),
        "lesson 02's training": lambda _: characters.arithmetic("02_char_gru_pytorch"),
        "lesson 06's training": lambda _: characters.arithmetic("06_inside_the_cell"),
    },
    **{f"{RUN_ALL}0{number}": _run_all(f"0{number}") for number in range(1, 8)},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--runs", type=int, choices=range(1, 10), default=3)
    options = parser.parse_args()
    chosen = [work for work in WORK if any(word.lower() in work.lower() for word in options.words)]
    if not chosen:
        parser.error(f"no name holds any of those words. The names are: {'; '.join(WORK)}.")
    os.environ["COURSE_MODE"] = "full"
    for work in chosen:
        runs: dict[str, list[Figures]] = {name: [] for name in WORK[work]}
        for number in range(options.runs):  # sides take turns, as a machine's speed drifts
            for name, side in WORK[work].items():
                runs[name].append({key: round(value, 4) for key, value in side(number).items()})
                print(f"{work}, {name}: {runs[name][-1]}", flush=True)
            sides = [{"name": name, "runs": each} for name, each in runs.items()]
            record("benchmarks.json", work, {"sides": sides})


if __name__ == "__main__":
    main()
