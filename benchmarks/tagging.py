"""How soon each tagger reaches the best validation accuracy of spaCy's."""

import json
import sys
import tempfile
from functools import cache
from pathlib import Path

from benchmarks.commands import run_together
from benchmarks.lessons import Figures, cells_to_training, run_cells

STEM = "08_tagging"
NEAR_ITS_BEST = 0.002
NO_GLOVE = [
    ("+ vectors.words[:100_000]", ""),
    ("model.frozen.weight.copy_(torch.tensor(pretrained))", "model.frozen.weight.zero_()"),
]


@cache
def by_spacy(seed: int) -> Figures:
    script = Path(__file__).with_name("spacy_trainer.py")
    with tempfile.TemporaryDirectory() as scratch:
        costs = run_together([sys.executable, script, seed], folder=Path(scratch))
        curve = json.loads(Path(scratch, "curve.json").read_bytes())
    seconds, best = max(curve, key=lambda check: check[1])
    near = next(when for when, accuracy in curve if accuracy >= best - NEAR_ITS_BEST)
    return costs | {"seconds": seconds, "accuracy": best, "seconds_to_near": near}


def by_lesson(seed: int, glove: bool = True) -> Figures:
    """Run the training cell for two epochs, as the lesson's trials do."""
    cells = cells_to_training(STEM, [] if glove else NO_GLOVE, {"SEED": seed, "EPOCHS": 2})
    target = by_spacy(seed)["accuracy"]
    last = "history.checks[-1]"
    first = f"next((c for c in history.checks if c['val_accuracy'] >= {target}), {last})"
    asked = {
        "accuracy": f"{first}['val_accuracy']",
        "after": f"{last}['seconds'] - {first}['seconds']",
    }
    figures = run_cells(STEM, cells, asked)
    figures["seconds"] -= figures.pop("after")
    return figures
