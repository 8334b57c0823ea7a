"""Classifying a text by a weighted sum over its tokens."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from course_utils.baselines.features import Matrix, TokenPieces, TokenRuns, texts_using
from course_utils.display.notices import notice
from course_utils.errors import InputError
from course_utils.text.token_lists import TokenLists
from course_utils.training.allocator import release_freed_memory

Texts = Iterable[Sequence[str]]

USUAL_PENALTY = {"tfidf": 0.5, "nb": 0.01}
MOST_DOUBLINGS, MOST_TIES = 10, 3
# Past these sizes a baseline would take minutes and gigabytes.
MOST_CHARACTERS_FOR_PIECES = 8_000_000
MOST_WORK_TO_TUNE = 200_000_000  # the training texts' features, times the SVMs, times the doublings


class LinearBaseline:
    """A linear support-vector machine on counts: TF-IDF in lesson 03, and NB-SVM in lesson 05.

    Args:
        weighting: "tfidf" weighs each feature by its log count in the text and its rarity among
            texts. "nb" (NB-SVM, Wang and Manning 2012) marks it present or absent, times the log
            ratio of its frequency in one class to that in the others.
        pairs: Use pairs of neighbouring tokens too. Without them, word order is lost altogether.
        c: The SVM's penalty for mistakes: smaller is more cautious. The default suits the
            weighting.
        triples: Use the pairs, and those runs of three tokens that two or more texts have.
        pieces: Use the runs of four characters within tokens, so that "cookery" says
            something of "cookbook". They are for short texts, and are left out, with a notice,
            above eight million characters in all.

    Attributes:
        c: The penalty in use. A later `fit` starts from it.
        tried: The validation accuracy of each penalty, if `fit` was given validation texts.
        val_accuracy: The best of those.

    Example:
        ``LinearBaseline().fit(train_tokens, train_y, (val_tokens, val_y)).accuracy(tokens, y)``
    """

    def __init__(
        self,
        weighting: str = "tfidf",
        pairs: bool = True,
        c: float | None = None,
        *,
        triples: bool = False,
        pieces: bool = False,
    ) -> None:
        if weighting not in USUAL_PENALTY:
            raise InputError(f"weighting must be 'tfidf' or 'nb', not {weighting!r}.")
        if c is not None and not c > 0:
            raise InputError(f"The penalty c must be above 0, not {c}.")
        self.weighting, self.pairs, self.triples, self.pieces = weighting, pairs, triples, pieces
        self.c = c or USUAL_PENALTY[weighting]

    def fit(
        self, token_lists: Texts, targets: Any, validation: tuple[Texts, Any] | None = None
    ) -> "LinearBaseline":
        """Learn from whole tokenised texts and their class numbers, and return the model.

        Given `validation`, a pair of such texts and numbers, it doubles the penalty, and then
        halves it, until their accuracy falls or levels off, and keeps the best penalty. A very
        large table gets fewer tries.
        """
        texts, targets = _labelled(token_lists, targets)
        self._classes = np.unique(targets)
        if len(self._classes) < 2 or not len(texts.codes):
            raise InputError("A baseline needs texts that have tokens, in two or more classes.")
        # One SVM for each class against the rest; with two classes, one SVM answers for both.
        self._members = targets == self._classes[int(len(self._classes) == 2) :, None]
        features = self._learn_features(texts)
        self.tried, self.val_accuracy = dict[float, float](), np.nan
        self._weights = self._solve(features, self.c)
        if validation is not None:
            self._tune(features, *_labelled(*validation))
        release_freed_memory()
        return self

    def scores(self, token_lists: Texts) -> np.ndarray:
        """Return a row for each text with a score for each class; the highest one wins."""
        return self._scores(self._features(TokenLists.of(token_lists)), self._weights)

    def predict(self, token_lists: Texts) -> np.ndarray:
        """Return a class number for each text."""
        return self.scores(token_lists).argmax(axis=-1)

    def accuracy(self, token_lists: Texts, targets: Any) -> float:
        """Return the share of the texts that get their right class."""
        texts, targets = _labelled(token_lists, targets)
        return float((self.predict(texts) == targets).mean())

    def _learn_features(self, texts: TokenLists) -> Matrix:
        self._counters: list[TokenRuns | TokenPieces] = [
            TokenRuns(3 if self.triples else 2 if self.pairs else 1)
        ]
        characters = np.array([len(token) for token in texts.distinct])[texts.codes].sum()
        if self.pieces and characters > MOST_CHARACTERS_FOR_PIECES:
            notice("With so much text, the baseline counts whole tokens and not their pieces.")
        elif self.pieces:
            self._counters.append(TokenPieces())
        kinds = [counter.learn(texts) for counter in self._counters]
        self._rarities = [1 + np.log((1 + len(texts)) / (1 + texts_using(kind))) for kind in kinds]
        return self._weigh(kinds)

    def _features(self, texts: TokenLists) -> Matrix:
        return self._weigh([counter.count(texts) for counter in self._counters])

    def _weigh(self, kinds: list[Matrix]) -> Matrix:
        from scipy.sparse import hstack

        for counts, rarity in zip(kinds, self._rarities, strict=True):
            if self.weighting == "nb":
                counts.data[:] = 1
                continue
            counts.data[:] = (1 + np.log(counts.data)) * rarity[counts.indices]
            # Each kind gets an equal share of a row of length 1, so pieces do not drown the words.
            lengths = np.sqrt(len(kinds) * (counts.power(2) @ np.ones(len(rarity), np.float32)))
            counts.data /= np.repeat(lengths, np.diff(counts.indptr))
        return hstack(kinds, format="csr")

    def _solve(self, features: Matrix, c: float) -> np.ndarray:
        """Return a column of weights for each SVM, with its bias in the last row."""
        from sklearn.svm import LinearSVC

        # 0.1 is the solver's own tolerance; scikit-learn's tighter one only costs time.
        svm = LinearSVC(C=c, dual=True, tol=0.1, random_state=0)
        weights = np.empty((features.shape[1] + 1, len(self._members)), np.float32)
        inputs, ratios = features.astype(np.float64), np.ones(features.shape[1])
        for column, members in zip(weights.T, self._members, strict=True):
            if self.weighting == "nb":
                inside, outside = 1.0 + features.T @ members, 1.0 + features.T @ ~members
                ratios = np.log(inside / inside.sum() * outside.sum() / outside)
                inputs.data = ratios[inputs.indices].astype(np.float64)
            svm.fit(inputs, members)
            column[:] = np.append(svm.coef_[0] * ratios, svm.intercept_)
        return weights

    def _scores(self, features: Matrix, weights: np.ndarray) -> np.ndarray:
        margins = features @ weights[:-1] + weights[-1]
        scores = np.full((len(margins), self._classes.max() + 1), -np.inf)
        scores[:, self._classes] = (
            np.hstack([-margins, margins]) if len(self._classes) == 2 else margins
        )
        return scores

    def _tune(self, features: Matrix, texts: TokenLists, targets: np.ndarray) -> None:
        from sklearn.exceptions import ConvergenceWarning

        held_out = self._features(texts)

        def accuracy(weights: np.ndarray) -> float:
            return float((self._scores(held_out, weights).argmax(axis=-1) == targets).mean())

        self.val_accuracy = self.tried[self.c] = accuracy(self._weights)
        doublings = min(MOST_DOUBLINGS, MOST_WORK_TO_TUNE // (features.nnz * len(self._members)))
        if not doublings:
            notice(f"With so many texts and classes, the baseline tries one penalty: {self.c}.")
        first = self.c
        for factor in (2.0, 0.5):
            ties = 0
            for c in (first * factor**step for step in range(1, doublings + 1)):
                # A penalty too high to converge is judged like any other, by its accuracy.
                with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                    weights = self._solve(features, c)
                self.tried[c] = accuracy(weights)
                if self.tried[c] > self.val_accuracy:
                    self.c, self._weights, self.val_accuracy, ties = c, weights, self.tried[c], 0
                elif self.tried[c] < self.val_accuracy or (ties := ties + 1) == MOST_TIES:
                    break
        self.tried = dict(sorted(self.tried.items()))


def _labelled(token_lists: Texts, targets: Any) -> tuple[TokenLists, np.ndarray]:
    texts, numbers = TokenLists.of(token_lists), np.asarray(targets)
    if len(texts) != len(numbers) or not len(texts):
        raise InputError(f"There are {len(texts):,} texts and {len(numbers):,} targets.")
    if numbers.dtype.kind not in "iub" or numbers.min() < 0:
        raise InputError("Targets are class numbers from 0, as in the data's `target` column.")
    return texts, numbers.astype(np.int64)
