import pytest
import spacy
from hypothesis import given, strategies as st

import course_utils as cu
from course_utils.text import tokens

token_lists = st.lists(st.lists(st.text(max_size=3), max_size=5), max_size=6)


@pytest.fixture(scope="module")
def plain_spacy():
    tokenizer = spacy.blank("en").tokenizer
    return lambda texts: [[t.text for t in doc if not t.is_space] for doc in tokenizer.pipe(texts)]


def test_tokens_equal_spacy_on_real_reviews(plain_spacy):
    texts = list(cu.load_imdb().test.text)
    assert cu.tokenize(texts) == plain_spacy(texts)


def test_tokens_equal_spacy_where_neighbouring_chunks_matter(plain_spacy):
    texts = ["", "  a\x85b\n", "I cannot, gonna (Mr. X)", "fun:) ) yes", "( (:x", "so:( ( sad"]
    assert cu.tokenize(texts) == plain_spacy(texts)


def test_cleaned_and_raw_tokens_are_cached_apart(monkeypatch):
    monkeypatch.setattr(tokens, "CHARACTERS_WORTH_CACHING", 0)
    assert cu.tokenize(["So Good"]) == [["So", "Good"]]
    assert list(cu.Tokenizer("spacy")(["So Good"])) == [["so", "good"]]
    monkeypatch.setattr(tokens, "clean", str.upper)
    assert list(cu.Tokenizer("spacy")(["So Good"])) == [["SO", "GOOD"]]


@pytest.mark.parametrize("rule", tokens.RULES)
def test_a_tokenizer_is_clean_and_then_tokenize(rule):
    texts = ["It isn’t<br />Paris", ""]
    assert cu.Tokenizer(rule)(texts) == cu.tokenize(map(cu.clean, texts), rule)
    assert "P" in "".join(cu.Tokenizer(rule, keep_case=True)(texts)[0])
    assert cu.Tokenizer(rule)([]) == []


def test_cached_tokens_depend_on_where_texts_end(monkeypatch):
    monkeypatch.setattr(tokens, "CHARACTERS_WORTH_CACHING", 0)
    assert cu.tokenize(["ab", "c d"]) == [["ab"], ["c", "d"]]
    assert cu.tokenize(["a", "bc d"]) == [["a"], ["bc", "d"]]
    monkeypatch.delattr(tokens, "_by_spacy")
    assert cu.tokenize(["ab", "c d"]) == [["ab"], ["c", "d"]]


@pytest.mark.parametrize("rule", ["spacy", "words", "characters"])
@pytest.mark.parametrize("text", ["我爱电影", "Хороший фильм", "crème brûlée", "हिन्दी फ़िल्म"])
def test_cleaning_erases_no_script(rule, text):
    assert "".join(cu.Tokenizer(rule)([text])[0]).replace(" ", "") == text.lower().replace(" ", "")


def test_words_rule():
    texts = ["A Cook’s Tour:<br />Peru\u0301", "हिन्दी"]
    assert list(cu.Tokenizer("words")(texts)) == [
        ["a", "cook", "'s", "tour", ":", "perú"],
        ["हिन्दी"],
    ]


@pytest.mark.parametrize(("texts", "cause"), [("text", "one string"), (["a", None], "number 1")])
def test_what_is_not_a_list_of_texts_is_refused(texts, cause):
    with pytest.raises(cu.InputError, match=cause):
        cu.tokenize(texts)


@given(token_lists, token_lists)
def test_token_lists_behave_like_lists(first, second):
    joined = cu.TokenLists.of(first) + cu.TokenLists.of(second)
    assert joined == first + second == first + cu.TokenLists.of(second)
    assert cu.TokenLists.of(first) + second == joined != [*first, *second, []]
    assert list(joined[::-2]) == (first + second)[::-2]
