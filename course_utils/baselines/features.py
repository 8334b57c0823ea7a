"""Counting what a linear model can weigh: runs of tokens, and runs of characters within them.

scikit-learn's `CountVectorizer` gives the same counts, but makes a string of every pair and triple,
which takes several times the time and memory.
"""

from typing import Any

import numpy as np
import pandas as pd

from course_utils.text.token_lists import TokenLists
from course_utils.text.vocabulary import Vocabulary
from course_utils.training.allocator import release_freed_memory

Matrix = Any  # SciPy's sparse rows: a row for each text, and a column for each feature
PIECE_LENGTH = 4  # on the book titles, three to five characters score the same in twice the time
TOKENS_TOO_MANY_FOR_HOLES = 1_000_000  # arrays this long cannot reuse what the heap has kept


class TokenRuns:
    """Counts single tokens, and runs of up to `longest` neighbours."""

    def __init__(self, longest: int) -> None:
        self.longest = longest

    def learn(self, texts: TokenLists) -> Matrix:
        """Give a column to each run in these texts, and return their counts.

        A triple must be in two texts: most are in one, and teach a model only to know that text.
        """
        self._vocabulary = Vocabulary.from_tokens(texts)
        self._known: list[np.ndarray] = []
        return self.count(texts)

    def count(self, texts: TokenLists) -> Matrix:
        """Return the counts of the runs that were learnt."""
        from scipy.sparse import hstack

        ids, rows = self._vocabulary.encode(texts.distinct)[texts.codes], _row_of_each_token(texts)
        columns, by_length = np.zeros_like(ids), []
        for n in range(self.longest):
            if len(ids) > TOKENS_TOO_MANY_FOR_HOLES:
                release_freed_memory()
            # A run is the shorter run that starts at the same place, and one more token.
            starts = len(ids[n:])
            keys = columns[:starts] * len(self._vocabulary) + ids[n:]
            keys[rows[:starts] != rows[n:]] = -1  # it would reach into the next text
            if n == len(self._known):
                self._known.append(_keys_used(keys, rows[n:], by=1 if n < 2 else 2))
            columns = pd.Index(self._known[n]).get_indexer(keys)  # -1 if it is not known
            seen, shape = columns >= 0, (len(texts), len(self._known[n]))
            by_length.append(_tally(rows[n:][seen], columns[seen], shape))
        return hstack(by_length, format="csr")


class TokenPieces:
    """Counts the runs of four characters in each token, with a space at either end."""

    def learn(self, texts: TokenLists) -> Matrix:
        """Give a column to each piece that is in two or more texts, and return their counts."""
        from sklearn.feature_extraction.text import CountVectorizer

        self._cutter = CountVectorizer(
            analyzer="char_wb", ngram_range=(PIECE_LENGTH,) * 2, lowercase=False, dtype=np.float32
        )
        counts = _token_counts(texts) @ self._cutter.fit_transform(texts.distinct)
        self._kept = np.flatnonzero(texts_using(counts) >= 2)
        return counts[:, self._kept]

    def count(self, texts: TokenLists) -> Matrix:
        """Return the counts of the pieces that were learnt, in new tokens as well as known ones."""
        return _token_counts(texts) @ self._cutter.transform(texts.distinct)[:, self._kept]


def texts_using(counts: Matrix) -> np.ndarray:
    """Return the number of texts that have each feature."""
    return np.bincount(counts.indices, minlength=counts.shape[1])


def _keys_used(keys: np.ndarray, rows: np.ndarray, by: int) -> np.ndarray:
    """Return the distinct keys, -1 apart, that are in at least `by` rows."""
    columns, distinct = pd.factorize(keys)
    counts = _tally(rows, columns, (rows.max(initial=0) + 1, len(distinct)))
    return distinct[(texts_using(counts) >= by) & (distinct >= 0)]


def _token_counts(texts: TokenLists) -> Matrix:
    return _tally(_row_of_each_token(texts), texts.codes, (len(texts), len(texts.distinct)))


def _row_of_each_token(texts: TokenLists) -> np.ndarray:
    return np.repeat(np.arange(len(texts), dtype=np.int32), texts.lengths)


def _tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> Matrix:
    from scipy.sparse import csr_matrix

    return csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
