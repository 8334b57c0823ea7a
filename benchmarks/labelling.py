"""Labelling a table with a lesson's saved model, by its use.py and by a plain loop."""

import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import course_utils as cu
from benchmarks.commands import run_together
from benchmarks.lessons import Figures, cells_to_training, run_cells

TITLES, REVIEWS = "03_glove_genre_lstm", "05_imdb_bidirectional_pretrained"
HUGE_TEXT_WORDS = 200_000
_SCRATCH = tempfile.TemporaryDirectory()


@cache
def model_folder(stem: str) -> Path:
    no_trials = [("cu.plan_steps(400)", "1")] if stem == TITLES else []
    runs = Path(_SCRATCH.name)
    run_cells(cells_to_training(stem, no_trials), {}, runs=runs)
    (script,) = runs.glob(f"{stem}/*/use.py")
    return script.parent


def texts(stem: str, rows: int) -> pd.DataFrame:
    """Draw test texts at random, and cut each review to between a tenth and all of its length."""
    rng = np.random.default_rng(0)
    data = cu.load_books() if stem == TITLES else cu.load_imdb()
    table = data.test[["text", "label"]].sample(rows, replace=True, random_state=rng)
    if stem == REVIEWS:
        table["text"] = [text[: int(len(text) * rng.uniform(0.1, 1))] for text in table["text"]]
    return table


def label(stem: str, rows: int, plain: bool = False, huge: bool = False) -> Figures:
    model, table = model_folder(stem), texts(stem, rows)
    if huge:
        words = " ".join(table["text"][:HUGE_TEXT_WORDS]).split()[:HUGE_TEXT_WORDS]
        table.iloc[rows // 2, 0] = " ".join(words)
    ours = [model / "use.py", "in.csv", "--out"]
    theirs = [Path(__file__).with_name("plain_loop.py"), model, "in.csv"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        table.to_csv(folder / "in.csv", index=False)
        costs = run_together(
            [sys.executable, *(theirs if plain else ours), "out.csv"], folder=folder
        )
        labelled = pd.read_csv(folder / "out.csv", usecols=["label", "prediction"])
    return costs | {"accuracy": float((labelled["label"] == labelled["prediction"]).mean())}
