"""Training on IMDB: packed shuffled batches, against the course's ways."""

import copy
from typing import Any
from unittest import mock

import numpy as np

import course_utils as cu
from benchmarks.lesson_code import lesson_training
from benchmarks.timing import Training, seconds, seconds_to, train
from course_utils.data.imdb import imdb
from course_utils.text.ratios import ratio_tables

ALL_REVIEWS = 22_500


def packed_epoch(cell: str, reviews: int) -> float:
    training = _training(cell, reviews, packed=True)._replace(evaluate=None)
    return seconds(lambda: train(training))


def bucketed_epoch(cell: str, reviews: int) -> float:
    cu.setup_torch(device="cpu")
    training = _training(cell, reviews, packed=False)._replace(evaluate=None)
    return seconds(lambda: train(training))


def packed_to_87() -> float:
    training = _training("LSTM", ALL_REVIEWS, packed=True, dropout=0.5)
    return seconds_to(training._replace(steps=2 * training.steps), 8, accuracy=0.87)


def lesson_to_87() -> float:
    """Lesson 05's training, smaller and on a short schedule. Its counting is timed too."""
    counting = []

    def timed_tables(*arguments: Any) -> Any:
        made = []
        counting.append(seconds(lambda: made.append(ratio_tables(*arguments))))
        return made[0]

    settings = {"EPOCHS": 0.2, "HIDDEN_SIZE": 32, "MAX_LENGTH": 400}
    with mock.patch.object(cu, "ratio_tables", timed_tables):
        training = lesson_training("05_imdb_bidirectional_pretrained", **settings)
    return counting[-1] + seconds_to(training, 4, accuracy=0.87)


def _training(cell: str, reviews: int, packed: bool, dropout: float = 0.0) -> Training:
    """Return one epoch of a one-way classifier, from random embeddings."""
    import torch
    from torch import nn

    class Classifier(nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.embedding, self.output = nn.Embedding(len(vocabulary), 50), nn.Linear(50, 2)
            self.rnn = getattr(nn, cell)(50, 50, batch_first=True)
            self.dropout = nn.Dropout(dropout)

        def forward(self, ids: Any, lengths: Any, packed: bool = packed) -> Any:
            x = self.embedding(ids)
            if packed:
                _, state = self.rnn(nn.utils.rnn.pack_padded_sequence(x, lengths, True, False))
                last = (state[0] if cell == "LSTM" else state)[-1]
            else:
                last = self.rnn(x)[0][torch.arange(len(x)), lengths - 1]
            return self.output(self.dropout(last))

    data, tokenizer = imdb(), cu.Tokenizer("spacy")
    tokens, targets = tokenizer(data.train["text"][:reviews]), data.train["target"][:reviews]
    vocabulary = cu.Vocabulary.from_tokens(tokens, min_count=5)
    sequences = cu.truncate(vocabulary.encode_all(tokens), 400)
    held_out = cu.truncate(vocabulary.encode_all(tokenizer(data.validation["text"])), 400)
    torch.manual_seed(0)
    plain, rng = Classifier().eval(), np.random.default_rng(0)
    model = plain if packed else cu.speed_up(copy.deepcopy(plain))
    optimiser = torch.optim.Adam(model.parameters(), 0.01, fused=not packed)
    some = [torch.as_tensor(part) for part in cu.pad(sequences[:64])]
    with torch.no_grad():
        torch.testing.assert_close(plain(*some, True), model(*some, False), atol=1e-5, rtol=0)

    def step(batch: cu.Batch) -> Any:
        ids, lengths, classes = map(torch.as_tensor, batch)
        loss = nn.functional.cross_entropy(model(ids, lengths), classes)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        return loss

    return Training(
        model,
        step,
        lambda: cu.padded_batches(sequences, targets, 64, rng, bucket=not packed),
        lambda: cu.score_classifier(cu.classifier(model), held_out, data.validation["target"]),
        -(-reviews // 64),
    )
