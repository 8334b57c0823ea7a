"""Cleaning texts and cutting them into tokens."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import regex

from course_utils.errors import InputError
from course_utils.text.spacy_rules import split_english
from course_utils.text.token_lists import TokenLists

LINE_BREAK_TAG = regex.compile(r"<br\s*/?>")
# Unlike the standard library's \w, this one keeps the vowel signs of scripts such as Devanagari.
WORD = regex.compile(r"(?<=\w)'s\b|\w+|\S")
RULES = ("spacy", "words", "characters")


def clean(text: str) -> str:
    """Return `text` in lower case and Unicode form NFC, with straight apostrophes and a space
    for each ``<br />``. No letter of any script is removed.
    """
    text = unicodedata.normalize("NFC", text.lower()).replace("’", "'")
    return LINE_BREAK_TAG.sub(" ", text)


def tokenize(texts: Iterable[str]) -> list[list[str]]:
    """Return a list of tokens for each text, by spaCy's English rules.

    Letter case is kept and white space is dropped.

    Example:
        >>> tokenize(["It isn't bad!"])
        [['It', 'is', "n't", 'bad', '!']]
    """
    return list(split_english(_as_list(texts)))


@dataclass(frozen=True)
class Tokenizer:
    """`clean` each text, then cut it into tokens. Call it with a list of texts.

    Args:
        rule: "spacy" for spaCy's English rules (this loads PyTorch); "words" for runs of letters
            and digits, "'s" and single punctuation marks; or "characters", which suits
            languages written without spaces.

    Example:
        >>> list(Tokenizer("words")(["A Cook's Tour: Perú"]))
        [['a', 'cook', "'s", 'tour', ':', 'perú']]
    """

    rule: str

    def __post_init__(self) -> None:
        if self.rule not in RULES:
            raise InputError(f"Tokens cannot be {self.rule!r}; choose one of {', '.join(RULES)}.")

    def __call__(self, texts: Iterable[str]) -> TokenLists:
        if self.rule == "spacy":
            return split_english(_as_list(texts), clean)
        cleaned = map(clean, _as_list(texts))
        if self.rule == "words":
            return TokenLists.of(map(WORD.findall, cleaned))
        return TokenLists.of(" ".join(text.split()) for text in cleaned)


def _as_list(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise InputError("Expected a list of texts but got one string; write [text].")
    texts = texts.tolist() if hasattr(texts, "tolist") else list(texts)  # quicker for a column
    for row, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"Text number {row} is {text!r}, which is not a string.")
    return texts
