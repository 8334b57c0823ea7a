import math

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import course_utils as cu

AB = cu.Vocabulary.from_text("abab")
LOGITS = np.log([0.1, 0.6, 0.3])


def always(logits):
    return lambda ids, state: (np.broadcast_to(logits, (*ids.shape, len(logits))), state)


def counting(ids, state):
    """Says "b" exactly when the number of characters read is a multiple of three."""
    read = (state or 0) + ids.shape[1]
    return always([0, 99] if read % 3 == 0 else [99, 0])(ids, None)[0], read


@settings(max_examples=20)
@given(st.lists(st.floats(-3, 3), min_size=3, max_size=3), st.floats(0.3, 3))
def test_draws_follow_the_softmax(logits, temperature):
    vocabulary = cu.Vocabulary("abc")
    options = {"count": 500, "temperature": temperature, "seed": 0}
    text = "".join(cu.sample_many(always(logits), vocabulary, "", 20, **options))
    weights = np.exp(np.array(logits) / temperature)
    shares = [text.count(character) / len(text) for character in "abc"]
    assert shares == pytest.approx(weights / weights.sum(), abs=0.02)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"temperature": 0}, [0, 1, 0]),
        ({"temperature": 1e-40}, [0, 1, 0]),
        ({"top_k": 2}, [0, 2 / 3, 1 / 3]),
        ({"top_k": 9}, [0.1, 0.6, 0.3]),
        ({"top_p": 0.5}, [0, 1, 0]),
        ({"top_p": 0.7}, [0, 2 / 3, 1 / 3]),
        ({"top_p": 1}, [0.1, 0.6, 0.3]),
    ],
)
def test_probabilities(options, expected):
    assert cu.next_probabilities(LOGITS, **options) == pytest.approx(expected)


@pytest.mark.parametrize(
    "options", [{"temperature": -1}, {"temperature": math.nan}, {"top_k": 0}, {"top_p": 1.5}]
)
def test_a_bad_setting_is_named(options):
    with pytest.raises(cu.InputError, match=next(iter(options))):
        cu.sample(counting, AB, **options)


def test_nan_logits_are_an_error():
    with pytest.raises(cu.InputError, match="diverged"):
        cu.sample(always([0, math.nan]), AB)


def test_the_prompt_warms_the_state_which_is_then_carried():
    assert cu.sample(counting, AB, "bb", 6) == "bb" + "abaaba"


def test_prompts():
    assert len(cu.sample(counting, AB, "", 5)) == 5
    assert cu.sample(counting, cu.Vocabulary("aé"), "e\u0301", 0) == "é"
    with pytest.raises(cu.InputError, match="'é'"):
        cu.sample(counting, AB, "aé")


def test_a_seed_fixes_the_sample():
    first, again, other = (cu.sample(always([0, 0]), AB, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(("prompt", "named"), [("Café", "WITH ACUTE"), ("it's", "APOSTROPHE")])
def test_a_prompt_that_cannot_be_read_is_replaced_with_a_notice(prompt, named, capsys):
    corpus = cu.Corpus("mine", "Cafe, it’s", "Cafe, ", "it’s")
    assert cu.usable_prompt("Cafe", corpus) == "Cafe" and not capsys.readouterr().err
    assert cu.usable_prompt(prompt, corpus) == "it’s" and named in capsys.readouterr().err
