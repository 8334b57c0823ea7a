"""Batches for a classifier: texts of different lengths in one rectangle."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from course_utils.errors import InputError, require_choice
from course_utils.text.vocabulary import PAD_ID, UNKNOWN_ID

BATCHES_IN_A_POOL = 50
NO_TARGET = -100  # what PyTorch's cross_entropy ignores


class Batch(NamedTuple):
    """`ids` of shape (batch, time), padded on the right, and each row's length and target.

    With a target for each token, `targets` has the shape of `ids`. Lesson 4 builds one by hand.
    """

    ids: np.ndarray
    lengths: np.ndarray
    targets: np.ndarray


def truncate(sequences: Sequence[np.ndarray], length: int, tail: float = 0.5) -> list[np.ndarray]:
    """Shorten each sequence to at most `length` by cutting out its middle (lesson 4).

    `tail` is the share of `length` that is taken from the end: 0 keeps only the beginning.
    """
    if length < 1 or not 0 <= tail <= 1:
        raise InputError(f"Need a length of 1 or more and a tail in 0..1, not {length} and {tail}.")
    back = int(length * tail)
    front = length - back
    return [
        row if len(row) <= length else np.concatenate([row[:front], row[len(row) - back :]])
        for row in sequences
    ]


def pad(
    sequences: Sequence[np.ndarray],
    length: int | None = None,
    side: str = "right",
    fill: int = PAD_ID,
) -> tuple[np.ndarray, np.ndarray]:
    """Return a matrix of ids padded with `fill` on `side`, and each row's length (lesson 3).

    The matrix is `length` wide, or as wide as the longest sequence; longer ones lose their end.
    If each token has a row of ids, as in lesson 8, the result has a third axis.
    """
    require_choice("side", side, ["left", "right"])
    kept = [row[:length] for row in sequences]
    lengths = np.array([len(row) for row in kept], np.int64)
    width = lengths.max(initial=0) if length is None else length
    for_each_token = np.shape(kept[0])[1:] if kept else ()
    ids = np.full((len(kept), width, *for_each_token), fill, np.int64)
    for padded, row in zip(ids, kept, strict=True):
        start = 0 if side == "right" else width - len(row)
        padded[start : start + len(row)] = row
    return ids, lengths


def batch_rows(
    sequences: Sequence[np.ndarray],
    batch_size: int,
    rng: np.random.Generator | None,
    bucket: bool = True,
) -> list[np.ndarray]:
    """Return the row numbers of each batch of `padded_batches`; the appendix needs them."""
    if batch_size < 1:
        raise InputError(f"The batch size must be 1 or more, not {batch_size}.")
    size = len(sequences)
    order = np.arange(size) if rng is None else rng.permutation(size)
    if bucket:
        # Sorting within pools, not overall, gives each text new companions in every epoch.
        pools = np.arange(size) // (batch_size * BATCHES_IN_A_POOL)
        lengths = np.array([len(sequences[row]) for row in order])
        order = order[np.lexsort((lengths, pools))]
    batches = [order[start : start + batch_size] for start in range(0, size, batch_size)]
    return batches if rng is None else [batches[n] for n in rng.permutation(len(batches))]


def padded_batches(
    sequences: Sequence[np.ndarray],
    targets: Any,
    batch_size: int,
    rng: np.random.Generator,
    bucket: bool = True,
    fill: int = NO_TARGET,
) -> Iterator[Batch]:
    """Yield one shuffled epoch of `Batch`, each padded to its own longest row (lesson 4).

    Args:
        sequences: The ids of each text.
        targets: A class number for each text, or a sequence with one for each of its tokens.
        batch_size: The texts in a batch.
        rng: Shuffles them.
        bucket: Put texts of like length together, so that little of a batch is padding.
        fill: The target of a padded position, when each token has one.
    """
    targets = checked_targets(sequences, targets)
    for rows in batch_rows(sequences, batch_size, rng, bucket):
        if isinstance(targets, list):
            chosen, _ = pad([targets[row] for row in rows], fill=fill)
        else:
            chosen = targets[rows]
        yield Batch(*pad([sequences[row] for row in rows]), chosen)


def checked_targets(sequences: Sequence[np.ndarray], targets: Any) -> np.ndarray | list[np.ndarray]:
    """Return an array with a target for each text, or else a list with an array for each text."""
    if len(sequences) != len(targets):
        raise InputError(f"There are {len(sequences):,} texts but {len(targets):,} targets.")
    if np.ndim(next(iter(targets), 0)) == 0:
        return np.asarray(targets, np.int64)
    for row, (ids, own) in enumerate(zip(sequences, targets, strict=True)):
        if len(ids) != len(own):
            raise InputError(f"Text number {row} has {len(ids)} tokens but {len(own)} targets.")
    return [np.asarray(own, np.int64) for own in targets]


def drop_words(ids: np.ndarray, rate: float, rng: np.random.Generator) -> np.ndarray:
    """Return a copy of `ids` with each word made unknown with probability `rate` (lesson 3)."""
    return np.where((rng.random(ids.shape) < rate) & (ids != PAD_ID), UNKNOWN_ID, ids)
