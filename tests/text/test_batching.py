import numpy as np
import pytest
from hypothesis import given, strategies as st

import course_utils as cu

small = st.integers(1, 6)


@given(small, small, st.integers(1, 80))
def test_streams_are_contiguous_and_targets_one_ahead(batch_size, length, spare):
    size = batch_size * length + spare
    batches = cu.stream_batches(np.arange(size), batch_size, length)
    inputs, targets = (np.hstack(part) for part in zip(*batches, strict=True))
    assert all(x.shape == (batch_size, length) for x, _ in batches)
    assert inputs.ravel().tolist() == list(range(inputs.size))
    assert (targets == inputs + 1).all()
    assert size - 1 - inputs.size < batch_size * length


@given(small, small, st.integers(1, 80), st.integers(0, 9))
def test_random_chunks_use_each_position_once(batch_size, length, spare, seed):
    size = batch_size * length + spare
    batches = cu.random_chunks(np.arange(size), batch_size, length, np.random.default_rng(seed))
    inputs, targets = (np.vstack(part) for part in zip(*batches, strict=True))
    assert (targets == inputs + 1).all() and (np.diff(inputs) == 1).all()
    assert len(np.unique(inputs)) == inputs.size > size - 1 - batch_size * length


def test_too_short_a_text_gives_the_size_needed():
    with pytest.raises(cu.InputError, match="needs 3,001 characters"):
        cu.stream_batches(np.arange(200), 60, 50)


@given(st.lists(st.integers(1, 9), max_size=130), small, st.booleans())
def test_batches_cover_each_example_once(lengths, batch_size, bucket):
    sequences = [np.full(length, row + 2) for row, length in enumerate(lengths)]
    rng, seen = np.random.default_rng(0), []
    for batch in cu.padded_batches(sequences, range(len(lengths)), batch_size, rng, bucket):
        for ids, length, row in zip(*batch, strict=True):
            assert ids.tolist() == [row + 2] * lengths[row] + [0] * (len(ids) - length)
            seen.append(row)
    assert sorted(seen) == list(range(len(lengths)))


def test_buckets_of_equal_length_mix_classes_that_came_sorted():
    sequences, targets = [np.ones(4, int)] * 400, [0] * 200 + [1] * 200
    batches = cu.padded_batches(sequences, targets, 40, np.random.default_rng(0))
    assert all(0 < batch.targets.mean() < 1 for batch in batches)


def test_padding_and_truncation():
    rows = [np.arange(1, 7), np.array([9])]
    assert cu.pad(rows, 3, "left")[0].tolist() == [[1, 2, 3], [0, 0, 9]]
    assert cu.pad(rows, 3)[1].tolist() == [3, 1]
    assert [row.tolist() for row in cu.truncate(rows, 4)] == [[1, 2, 5, 6], [9]]
    assert cu.truncate(rows, 4, tail=0)[0].tolist() == [1, 2, 3, 4]


def test_word_dropout_spares_padding():
    ids = np.array([[5, 6, 0]])
    assert cu.drop_words(ids, 1, np.random.default_rng(0)).tolist() == [[1, 1, 0]]
    assert cu.drop_words(ids, 0, np.random.default_rng(0)).tolist() == [[5, 6, 0]]


def test_a_target_for_each_token_is_padded_with_the_fill():
    ids, targets = [np.array([5, 6, 7]), np.array([8])], [[1, 0, 1], [0]]
    (batch,) = cu.padded_batches(ids, targets, 2, np.random.default_rng(0), fill=-1)
    assert batch.targets.tolist() == [[0, -1, -1], [1, 0, 1]]
    with pytest.raises(cu.InputError, match="1 tokens but 2 targets"):
        next(cu.padded_batches(ids, [[1, 0, 1], [0, 0]], 2, np.random.default_rng(0)))
