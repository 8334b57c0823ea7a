import numpy as np
import pytest
from hypothesis import given, strategies as st

import course_utils as cu


@given(st.text())
def test_characters_round_trip(text):
    vocabulary = cu.Vocabulary.from_text(text)
    assert vocabulary.decode(vocabulary.encode(text)) == text


@given(st.lists(st.lists(st.text() | st.just("<pad>"), min_size=1), max_size=5))
def test_words_round_trip_and_never_become_padding(texts):
    vocabulary = cu.Vocabulary.from_tokens(texts)
    rows = vocabulary.encode_all(texts)
    assert [[vocabulary.tokens[number] for number in row] for row in rows] == texts
    assert all(row.min() > cu.UNKNOWN_ID for row in rows)


def test_rare_words_are_unknown_and_empty_texts_get_a_token():
    vocabulary = cu.Vocabulary.from_tokens([list("bbbaac")], min_count=2)
    assert vocabulary.tokens == ["<pad>", "<unk>", "b", "a"]
    assert [row.tolist() for row in vocabulary.encode_all([["a", "c"], []])] == [[3, 1], [1]]


def test_embedding_rows_follow_the_vocabulary(tmp_path):
    (tmp_path / "vectors.txt").write_text("dog 1 2\ncat 3 4\n")
    vocabulary = cu.Vocabulary(["cat", "yak", "dog"], reserved=True)
    vectors = cu.read_vectors(tmp_path / "vectors.txt")
    matrix, missing = cu.embedding_matrix(vocabulary, vectors, np.random.default_rng(0))
    assert matrix[[0, 2, 4]].tolist() == [[0, 0], [3, 4], [1, 2]]
    assert missing == ["yak"] and matrix[3].all()


def test_untokenised_texts_are_refused_but_strings_of_symbols_are_not():
    texts, words = ["a good film", "a bad film"], cu.Vocabulary(["good", "bad"], reserved=True)
    for call in (cu.Vocabulary.from_tokens, words.encode_all, lambda _: words.encode("good")):
        with pytest.raises(cu.InputError, match="Tokenise"):
            call(texts)
    symbols = cu.Vocabulary.from_tokens(["3 may 1999", "1999-05-03"])
    assert symbols.decode(symbols.encode_all(["1-3"])[0]) == "1 - 3"


def test_chinese_cut_into_phrases_is_refused_even_if_its_punctuation_is_known():
    train, validation = map(cu.Tokenizer("words"), (["“很好看！”。"], ["“这部电影不好！”。"]))
    with pytest.raises(cu.InputError, match='TOKENS = "characters"'):
        cu.Vocabulary.from_tokens(train).require_coverage(validation)


def test_a_few_short_english_texts_get_a_notice_and_go_on(capsys):
    vocabulary = cu.Vocabulary.from_tokens([["the", "bread", "book"]])
    assert vocabulary.require_coverage([["the", "lost", "city", "map"]]) == 0.25
    assert "75% of the validation tokens" in capsys.readouterr().err
