"""The table between tokens and ids."""

from collections.abc import Iterable, Sequence

import numpy as np

from course_utils.errors import InputError
from course_utils.text.token_lists import TokenLists

PAD_ID = 0
UNKNOWN_ID = 1
RESERVED = ("<pad>", "<unk>")


class Vocabulary:
    """A numbering of tokens. Build one with `from_text` or `from_tokens`.

    Args:
        tokens: The tokens, in the order of their ids.
        reserved: Put padding (id 0) and the unknown token (id 1) before them. Without these,
            encoding a token that is not in the table is an error.

    Attributes:
        tokens: The token of each id, reserved ones included.
        ids: The id of each ordinary token.
    """

    def __init__(self, tokens: Iterable[str], reserved: bool = False) -> None:
        ordinary = list(tokens)
        self.reserved = reserved
        self.tokens = [*RESERVED, *ordinary] if reserved else ordinary
        first_id = len(self.tokens) - len(ordinary)
        self.ids = {token: number for number, token in enumerate(ordinary, first_id)}
        if len(self.ids) != len(ordinary):
            raise InputError("A vocabulary cannot hold the same token twice.")

    @classmethod
    def from_text(cls, text: str) -> "Vocabulary":
        """Return the table of the characters in `text`, sorted, for a language model."""
        return cls(sorted(set(text)))

    @classmethod
    def from_tokens(
        cls, token_lists: Iterable[Sequence[str]], min_count: int = 1, max_size: int | None = None
    ) -> "Vocabulary":
        """Return padding, the unknown token, then the `max_size` commonest tokens among those
        seen at least `min_count` times. Give it training texts only.
        """
        common = list(TokenLists.of(token_lists).counts(at_least=min_count))
        return cls(common[:max_size], reserved=True)

    def encode(self, tokens: Sequence[str]) -> np.ndarray:
        """Return the ids of a string's characters, or of a list of tokens."""
        if self.reserved:
            return np.array([self.ids.get(token, UNKNOWN_ID) for token in tokens], np.int64)
        if unknown := sorted(set(tokens) - self.ids.keys()):
            listed = ", ".join(map(repr, unknown[:30])) + (", …" if len(unknown) > 30 else "")
            raise InputError(f"The model has never seen {listed}. Leave out or replace these.")
        return np.fromiter(map(self.ids.__getitem__, tokens), np.int64, len(tokens))

    def encode_all(self, token_lists: Iterable[Sequence[str]]) -> list[np.ndarray]:
        """Return an array of ids for each text.

        A text with no tokens becomes one unknown token, so that it still gets a prediction.
        """
        texts = TokenLists.of(token_lists)
        rows = texts.split(self.encode(texts.distinct)[texts.codes])
        return [row if len(row) or not self.reserved else np.array([UNKNOWN_ID]) for row in rows]

    def decode(self, ids: Iterable[int]) -> str:
        """Return the text of `ids`: characters run together, or tokens with spaces between."""
        return (" " if self.reserved else "").join(self.tokens[number] for number in ids)

    def require_coverage(self, token_lists: Iterable[Sequence[str]]) -> float:
        """Return the share of these tokens that are known, and stop if most are not."""
        counts = TokenLists.of(token_lists).counts()
        known = sum(times for token, times in counts.items() if token in self.ids)
        share = known / max(1, sum(counts.values()))
        if share < 0.5:
            raise InputError(
                f"{1 - share:.0%} of the validation tokens are not in the vocabulary, so the model "
                "would have little to read. If the language is written without spaces, set "
                'TOKENS = "characters". Otherwise lower the minimum count or bring more rows.'
            )
        return share

    def __len__(self) -> int:
        return len(self.tokens)

    def __contains__(self, token: object) -> bool:
        return token in self.ids

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and self.ids == other.ids

    def __repr__(self) -> str:
        return f"<Vocabulary of {len(self):,} tokens>"
