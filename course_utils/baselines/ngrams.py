"""Predicting the next character by counting: Kneser-Ney smoothing, which lesson 01 shows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from course_utils.display.notices import notice
from course_utils.errors import InputError

# For counts of 1, 2, and 3 or more. No count can give up more than it has.
DISCOUNT_BOUNDS = [(0.01, 1.0), (0.01, 2.0), (0.01, 3.0)]
MOST_CHARACTERS = 10_000_000  # counting these takes about a gigabyte


@dataclass(frozen=True)
class _Evidence:
    """What one table of counts says about each validation character."""

    count: np.ndarray  # of this character after its context
    total: np.ndarray  # of all characters after that context
    kinds: np.ndarray  # (3, characters): how many of them have a count of 1, 2, and 3 or more

    def smooth(self, discounts: np.ndarray, shorter: np.ndarray) -> np.ndarray:
        """Discount every count, and share out what that frees as the `shorter` context would."""
        kept = self.count - np.append(0, discounts)[np.minimum(self.count, 3)]
        freed = discounts @ self.kinds
        return np.divide(kept + freed * shorter, self.total, shorter.copy(), where=self.total > 0)


def ngram_losses(
    train: np.ndarray,
    validation: np.ndarray,
    vocabulary_size: int,
    max_n: int = 8,
    discount: float | None = None,
    *,
    window: int | None = None,
) -> dict[int, float]:
    """Return the validation loss, in nats a character, of n-gram models for n = 1 to `max_n`.

    The models and the arguments are those of `ngram_probabilities`; lesson 1 explains them.
    """
    by_n = ngram_probabilities(train, validation, vocabulary_size, max_n, discount, window=window)
    return {n: float(-np.log(probabilities).mean()) for n, probabilities in by_n.items()}


def ngram_probabilities(
    train: np.ndarray,
    validation: np.ndarray,
    vocabulary_size: int,
    max_n: int = 8,
    discount: float | None = None,
    *,
    window: int | None = None,
) -> dict[int, np.ndarray]:
    """Return, for n = 1 to `max_n`, the probability that an n-gram model gives `validation[1:]`.

    The model is interpolated Kneser-Ney (lesson 1). It predicts a character from counts of what
    followed the same n - 1 characters in `train`. Each count gives up a discount, and what that
    frees is shared out by ever shorter contexts. These use continuation counts: not how often a
    string occurred, but after how many different characters.

    Args:
        train: The ids to count; of a huge text, only the first 10 million.
        validation: The held-out ids. As for a network, all but the first are predicted.
        vocabulary_size: How many different ids there can be.
        max_n: The longest n-gram.
        discount: One discount for all counts, above 0 and at most 1. By default counts of 1, 2,
            and 3 or more have one each (modified Kneser-Ney), and the three are tuned for the
            longest n-gram on `validation`, as a network's settings are.
        window: Forget the context every `window` characters, as `score_language_model` does.
    """
    if len(validation) < 2 or max_n < 1:
        raise InputError("Scoring needs at least 2 characters, and max_n must be 1 or more.")
    if discount is not None and not 0 < discount <= 1:
        raise InputError(f"The discount must be above 0 and at most 1, not {discount}.")
    if len(train) > MOST_CHARACTERS:
        notice(
            f"To fit in memory, the n-gram model counts {MOST_CHARACTERS:,} of the {len(train):,} "
            "training characters. A network that reads them all has an advantage."
        )
    tables = list(_count(train[:MOST_CHARACTERS], validation, vocabulary_size, max_n))
    characters_read = np.arange(len(validation) - 1) % (window or len(validation)) + 1

    def predict(discounts: np.ndarray) -> dict[int, np.ndarray]:
        best = shorter = np.full(len(characters_read), 1 / vocabulary_size)
        by_n = {}
        for n, (occurrences, continuations) in enumerate(tables, 1):
            # After a fresh start, the longest n-gram that fits makes the prediction.
            best = np.where(characters_read >= n - 1, occurrences.smooth(discounts, shorter), best)
            by_n[n], shorter = best, continuations.smooth(discounts, shorter)
        return by_n

    def loss(discounts: np.ndarray) -> float:
        return float(-np.log(predict(discounts)[max_n]).mean())

    if discount is None:
        from scipy.optimize import minimize

        return predict(minimize(loss, [0.9, 1.35, 1.6], bounds=DISCOUNT_BOUNDS, tol=1e-4).x)
    return predict(np.full(3, discount))


def _count(
    train: np.ndarray, validation: np.ndarray, vocabulary_size: int, max_n: int
) -> Iterator[tuple[_Evidence, _Evidence]]:
    """Yield the evidence of occurrences and of continuation counts, for n = 1 to `max_n`."""
    ids = np.concatenate([train, validation]).astype(np.int64)
    held_out = slice(len(train) + 1, None)
    context = np.zeros(len(ids), np.int64)  # a number for the n - 1 characters before each one
    for n in range(1, max_n + 1):
        keys, gram = np.unique(context * vocabulary_size + ids, return_inverse=True)
        seen = gram[n - 1 : len(train)]
        with_character_before = np.unique(seen[1:] * vocabulary_size + ids[: len(seen[1:])])
        occurrences, continuations = (
            _look_up(
                np.bincount(grams, minlength=len(keys)), keys // vocabulary_size, gram[held_out]
            )
            for grams in (seen, with_character_before // vocabulary_size)
        )
        yield occurrences, continuations
        context = np.append(len(keys), gram[:-1])


def _look_up(counts: np.ndarray, contexts: np.ndarray, wanted: np.ndarray) -> _Evidence:
    """Given each n-gram's count and context, return the evidence for the `wanted` n-grams."""
    total, *kinds = (
        np.bincount(contexts, weights)[contexts[wanted]]
        for weights in (counts, counts == 1, counts == 2, counts >= 3)
    )
    return _Evidence(counts[wanted], total, np.array(kinds, np.float32))
