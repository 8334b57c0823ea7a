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
    """Time a short run of the training cell, to its first check that is as good as spaCy's best."""
    edits, epochs = ([], 2) if glove else (NO_GLOVE, 3)
    cells = cells_to_training(STEM, edits)
    first = f"[c for c in history.checks if c['val_accuracy'] >= {by_spacy(seed)['accuracy']}][0]"
    after = f"history.checks[-1]['seconds'] - {first}['seconds']"
    asked = {"accuracy": f"{first}['val_accuracy']", "after": after}
    figures = run_cells(cells, asked, {"SEED": seed, "EPOCHS": epochs})
    figures["seconds"] -= figures.pop("after")
    return figures
