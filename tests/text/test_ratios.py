import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import course_utils as cu

TEXTS = st.lists(
    st.tuples(
        st.lists(st.integers(1, 5), min_size=1, max_size=6), st.integers(0, 2), st.integers(0, 9)
    ),
    min_size=1,
    max_size=20,
)


def two_slots(ids):
    return np.stack([ids % 3, 3 + ids], axis=-1)


def tables_of(texts, caution=2.0):
    rows, targets, folds = zip(*texts, strict=True)
    rows = [np.array(row) for row in rows]
    return cu.ratio_tables(two_slots, rows, np.array(targets), np.array(folds), (9, 3), caution)


@settings(max_examples=30)
@given(TEXTS)
def test_each_table_counts_texts_once_and_leaves_out_its_fold(texts):
    tables = tables_of(texts)
    for left_out, slot, k in np.ndindex(tables.shape):
        users = [
            y for row, y, fold in texts if fold != left_out and slot in two_slots(np.array(row))
        ]
        counted = [y for _, y, fold in texts if fold != left_out]
        p = (counted.count(k) + 1) / (len(counted) + 3)
        a, b = users.count(k), len(users) - users.count(k)
        assert abs(tables[left_out, slot, k] - np.log((a / p + 2) / (b / (1 - p) + 2))) < 0.005


def test_a_word_in_every_text_says_nothing_even_if_a_fold_has_one_class():
    texts = [([1], y, 1) for y in range(3)] * 100 + [([1], 0, 0)] * 100
    assert abs(tables_of(texts)[[0, -1], 3 + 1]).max() < 0.02


def test_a_fold_out_of_range_is_refused():
    with pytest.raises(cu.InputError, match="fold from 0 to 9"):
        tables_of([([1], 0, 10)])


def test_no_caution_is_refused():
    with pytest.raises(cu.InputError, match="caution"):
        tables_of([([1], 0, 0)], caution=0)
