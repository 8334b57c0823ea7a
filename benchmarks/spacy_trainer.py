"""spaCy's own trainer on the treebank, at the settings that its `init config` recommends.

`python spacy_trainer.py SEED` writes curve.json: the seconds and accuracy of each validation.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.init_config import init_config
from spacy.tokens import Doc, DocBin
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

import course_utils as cu


def main(seed: int) -> None:
    config = init_config(lang="en", pipeline=["tagger"], optimize="efficiency")
    data, vocab, curve = cu.load_treebank(), spacy.blank("en").vocab, []
    for name, part in {"train": data.train, "dev": data.validation}.items():
        # Given no spaces, spaCy keeps the treebank's tokens, as the lesson does.
        sentences = [Doc(vocab, list(each.tokens), tags=list(each.tags)) for each in part]
        config["paths"][name] = f"{name}.spacy"
        DocBin(docs=sentences).to_disk(f"{name}.spacy")

    def log(step: dict[str, Any] | None) -> None:
        if step:
            curve.append((time.perf_counter() - started, step["score"]))

    @spacy.registry.loggers("curve")
    def logger() -> Callable[..., Any]:
        return lambda *_: (log, lambda: None)

    config["training"]["logger"], config["system"]["seed"] = {"@loggers": "curve"}, seed
    started = time.perf_counter()
    train(init_nlp(config))
    Path("curve.json").write_text(json.dumps(curve), encoding="utf-8")


if __name__ == "__main__":
    main(int(sys.argv[1]))
