import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from course_utils.data import labelled
from course_utils.data.labelled import load_table
from course_utils.data.splits import hold_out_tenths
from course_utils.errors import InputError


@pytest.fixture
def table(write):
    def table(*class_sizes, extra=""):
        rows = (f"text {c} {n},c{c}\n" for c, size in enumerate(class_sizes) for n in range(size))
        return write("mine.csv", "text,label\n" + "".join(rows) + extra)

    return table


def all_rows(data):
    return pd.concat([data.train, data.validation, data.test])


def test_the_split_is_stratified_shuffled_and_repeatable(table, quick):
    data = load_table(table(70, 30))
    assert data.own and not data.stand_in and data.labels == ["c0", "c1"]
    assert data.name == "mine.csv (80 training, 10 validation, 10 test)"
    for part in (data.train, data.validation, data.test):
        assert part["target"].mean() == 0.3
        assert part["label"].tolist() == [data.labels[target] for target in part["target"]]
        assert part.index.tolist() == list(range(len(part)))
    assert not data.train["target"].is_monotonic_increasing
    assert load_table(table(70, 30)).train.equals(data.train)


@pytest.mark.parametrize("sizes", [[2] * 50, [90, *[1] * 10], [99, 1]])
def test_small_classes_are_all_in_training(table, sizes):
    data = load_table(table(*sizes))
    assert data.train["label"].nunique() == len(sizes)
    assert len(data.validation) and len(data.test) and len(all_rows(data)) == 100


@pytest.mark.parametrize("others", range(100, 110))
def test_a_much_repeated_text_never_swamps_a_held_out_part(table, others):
    data = load_table(table(others, 50, extra="no comment,c1\n" * 60))
    assert (data.train["text"] == "no comment").sum() == 60


@pytest.mark.parametrize(
    ("sizes", "cause"), [([5, 5], "at least 30"), ([1] * 100, "100 classes.*LABEL_COLUMN")]
)
def test_a_table_that_cannot_be_learnt_is_refused(table, sizes, cause):
    with pytest.raises(InputError, match=cause):
        load_table(table(*sizes))


@pytest.mark.parametrize(("limit", "value"), [("USUAL_ROWS", 500), ("USUAL_CHARACTERS", 5000)])
def test_a_large_table_is_sampled_unless_all_is_wanted(table, monkeypatch, capsys, limit, value):
    monkeypatch.setattr(labelled, limit, value)
    file = table(1500, 498, 2)
    assert len(all_rows(load_table(file, use_all=True))) == 2000
    assert not capsys.readouterr().err
    sizes = all_rows(load_table(file))["label"].value_counts()
    assert 450 < sizes.sum() < 510 and sizes["c2"] == 2
    assert sizes["c0"] / sizes["c1"] == pytest.approx(3, abs=0.05)
    shown = capsys.readouterr().err
    assert f"{sizes.sum()} of the 2,000 rows" in shown and "USE_ALL = True" in shown


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), max_examples=60)
@given(st.lists(st.tuples(st.text("aAbc", max_size=3), st.sampled_from("uvwxyz")), min_size=20))
def test_a_split_loses_nothing_leaks_nothing_and_trains_on_every_class(pairs):
    rows = pd.DataFrame(pairs, columns=["text", "label"])
    parts = hold_out_tenths(rows, 2)
    assert pd.concat(parts).sort_index().equals(rows)
    assert sum(part["text"].str.lower().nunique() for part in parts) == len(
        set(rows["text"].str.lower())
    )
    assert set(parts[0]["label"]) == set(rows["label"])
