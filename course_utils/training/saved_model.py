"""A model rebuilt from its folder, with no need of the notebook that trained it."""

import runpy
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from course_utils.display.style import use_style
from course_utils.errors import InputError
from course_utils.sampling import sample
from course_utils.scores import class_probabilities
from course_utils.text.token_lists import TokenLists
from course_utils.text.tokens import as_list
from course_utils.text.vocabulary import RESERVED, UNKNOWN_ID
from course_utils.training import frameworks
from course_utils.training.checkpoints import load_checkpoint
from course_utils.training.runs import Run
from course_utils.training.saver import Data


class SavedModel:
    """The model in a folder that `fit` wrote. `load_model` finds the folder for you.

    Opening one runs the folder's model.py, so open only folders that you trust;
    `load_checkpoint` reads the weights alone, and runs nothing.

    Attributes:
        folder: Where it came from. The folder can be moved or copied.
        checkpoint: Its vocabulary, labels, settings and record of training.
        model: The PyTorch or Keras model, on the CPU and with dropout off.
    """

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser().absolute()
        files = list(self.folder.glob("*.safetensors"))
        if len(files) != 1:
            raise InputError(f"{self.folder} should hold one .safetensors file, not {len(files)}.")
        self.checkpoint = load_checkpoint(files[0])
        if not (self.folder / "model.py").is_file():
            raise InputError(
                f"{self.folder} has weights but no model.py. Run the cell that defines the "
                f"model's class, and then:\ncheckpoint = cu.load_checkpoint({str(files[0])!r})\n"
                "model = checkpoint.restore(TheClass(**checkpoint.settings))"
            )
        is_keras = self.checkpoint.framework == "keras"
        if ("keras" if is_keras else "torch") not in sys.modules:
            frameworks.setup_tensorflow() if is_keras else frameworks.setup_torch()
        code = runpy.run_path(str(self.folder / "model.py"))
        self.model = self.checkpoint.restore(code["MODEL"](**self.checkpoint.settings))
        self._own_encode = (
            code["ENCODE"] if self.checkpoint.preprocessing.get("own_encode") else None
        )
        wrap = frameworks.classifier if self.checkpoint.labels else frameworks.predictor
        self._call: Any = wrap(self.model)

    def write(self, prompt: str = "", length: int = 200, **options: Any) -> str:
        """Return `prompt` and `length` more characters. The options are those of `sample`."""
        if self.checkpoint.labels:
            raise InputError("This model labels texts, and cannot write. Use label(texts).")
        return sample(self._call, self.checkpoint.vocabulary, prompt, length, **options)

    def encode(self, texts: Iterable[str]) -> list[np.ndarray]:
        """Return each text's ids, made just as those of the training texts were."""
        if self._own_encode and "tokens" not in self.checkpoint.preprocessing:
            return self._own_encode(as_list(texts))
        return self._ids(self.checkpoint.tokenize(texts))

    def _ids(self, sentences: TokenLists) -> list[np.ndarray]:
        if self._own_encode is None:
            return self.checkpoint.look_up(sentences)
        return self._own_encode([row or [RESERVED[UNKNOWN_ID]] for row in sentences])

    def probabilities(self, texts: Iterable[str]) -> Any:
        """Return each text's probabilities for `checkpoint.labels`, as `class_probabilities`."""
        self._require_classes()
        return class_probabilities(self._call, self.encode(texts))

    def _require_classes(self) -> None:
        if not self.checkpoint.labels:
            raise InputError("This model writes text, and has no classes. Use write(prompt).")

    def label(self, texts: Iterable[str]) -> pd.DataFrame:
        """Return a table of each `text`, its likeliest class (`prediction`) and its `probability`.

        A model with a class for each token gives them all, and the product of their probabilities.
        """
        texts = texts if isinstance(texts, str) else list(texts)
        return pd.DataFrame({"text": texts} | self._verdicts(self.probabilities(texts)))

    def label_in_parts(self, parts: Iterable[Iterable[str]]) -> Iterator[dict[str, np.ndarray]]:
        """Yield each part's `prediction` and `probability`, while a thread encodes the next."""
        self._require_classes()
        with ThreadPoolExecutor(1) as thread:
            jobs = (thread.submit(self.encode, part) for part in parts)
            for job, _ in pairwise(chain[Any](jobs, [None])):
                yield self._verdicts(class_probabilities(self._call, job.result()))

    def _verdicts(self, p: Any) -> dict[str, Any]:
        labels = np.array(self.checkpoint.labels, object)
        if isinstance(p, list):  # a matrix for each text
            names = np.array([" ".join(labels[text.argmax(axis=1)]) for text in p], object)
            chances = np.array([text.max(axis=1).prod() for text in p])
        else:
            names, chances = labels[p.argmax(axis=1)], p.max(axis=1)
        return {"prediction": names, "probability": chances.astype(float)}

    @cached_property
    def is_tagger(self) -> bool:
        """Whether the model gives a class to each token, as in lesson 8."""
        return bool(self.checkpoint.labels) and self.probabilities(["a"])[0].ndim == 2

    def tag(self, texts: Iterable[str]) -> list[list[tuple[str, str]]]:
        """Return a (token, tag) pair for each token of each text."""
        if not self.is_tagger:
            raise InputError("This model has no class for each token. Use label or write.")
        sentences, labels = self.checkpoint.tokenize(texts), self.checkpoint.labels
        probabilities = class_probabilities(self._call, self._ids(sentences))
        tagged = []
        for tokens, p in zip(sentences, probabilities, strict=True):
            if len(tokens) > len(p):
                raise InputError(f"This model reads at most {len(p)} tokens, not {len(tokens):,}.")
            tagged.append([(token, labels[p[n].argmax()]) for n, token in enumerate(tokens)])
        return tagged


def load_model(lesson: str, name: str, data: Data | None = None) -> SavedModel:
    """Open the model that a lesson saved for this data, and say which it is.

    Every lesson's *Use it again* calls it. `Run.latest_checkpoint` says how it chooses.

    Args:
        lesson: As given to `start_run`.
        name: As given to `Run.saver`.
        data: The text or table that the model learnt from.
    """
    use_style()
    return SavedModel(Run(lesson).latest_checkpoint(name, data).parent)
