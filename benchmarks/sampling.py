"""Writing text with the models of lessons 01 and 02. Untrained weights cost the same."""

from typing import Any

import course_utils as cu
from benchmarks.lesson_code import lesson_models
from benchmarks.timing import typical_seconds

LESSONS = {"Keras": "01_char_rnn_tensorflow", "PyTorch": "02_char_gru_pytorch"}
WAYS = {"Keras": "Keras", "PyTorch": "PyTorch", "gru_predictor": "PyTorch"}  # and whose model
VOCABULARY = cu.Vocabulary(map(chr, range(32, 97)))


def _model(framework: str) -> Any:
    lesson = lesson_models(LESSONS[framework])
    sizes = len(VOCABULARY), lesson["EMBEDDING_SIZE"], lesson["HIDDEN_SIZE"], lesson["LAYERS"]
    if framework == "Keras":
        return lesson["CharModel"](*sizes, lesson["CELL"])
    return lesson["CharGRU"](*sizes).eval()


def _warm_predictor(way: str, count: int = 1) -> Any:
    model = _model(WAYS[way])
    if way == "gru_predictor":
        predict = cu.gru_predictor(model.embedding, model.gru, model.projection)
    else:
        predict = cu.predictor(model)
    cu.sample_many(predict, VOCABULARY, "A", 3, count=count)
    return predict


def eagerly(way: str, length: int) -> float:
    framework = WAYS[way]
    model = _model(framework)

    def with_keras(length: int) -> None:
        import tensorflow as tf

        ids, state = tf.zeros((1, 1), tf.int64), None
        for _ in range(length):
            logits, state = model(ids, state)
            ids = tf.random.categorical(logits[:, -1], 1)

    def with_pytorch(length: int) -> None:
        import torch

        ids, state = torch.zeros((1, 1), dtype=torch.long), None
        with torch.no_grad():
            for _ in range(length):
                logits, state = model(ids, state)
                ids = torch.multinomial(logits[:, -1].softmax(-1), 1)

    write = with_keras if framework == "Keras" else with_pytorch
    write(3)
    return typical_seconds(lambda: write(length))


def with_sampler(way: str, length: int) -> float:
    predict = _warm_predictor(way)
    return typical_seconds(lambda: cu.sample(predict, VOCABULARY, "A", length))


def one_by_one(way: str) -> float:
    predict = _warm_predictor(way)
    return typical_seconds(lambda: [cu.sample(predict, VOCABULARY, "A", 100) for _ in range(100)])


def at_once(way: str) -> float:
    predict = _warm_predictor(way, 100)
    return typical_seconds(lambda: cu.sample_many(predict, VOCABULARY, "A", 100, count=100))
