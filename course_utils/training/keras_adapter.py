"""What the loop, the sampler and checkpoints need from Keras."""

import re
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from course_utils.errors import InputError
from course_utils.training.frameworks import Classify, Predict

NAME = "keras"
MOST_SHAPES = 4  # a state that grows would otherwise be traced at every character


def setup(seed: int) -> None:
    tf.get_logger().setLevel("ERROR")
    keras.utils.set_random_seed(seed)
    tf.config.experimental.enable_op_determinism()
    tf.zeros(1)  # devices are found, and logged, at the first operation


def get_weights(model: keras.Layer) -> dict[str, np.ndarray]:
    return {name: np.array(weight.numpy()) for name, weight in _named(model).items()}


def set_weights(model: keras.Layer, weights: dict[str, np.ndarray]) -> None:
    for name, weight in _named(model).items():
        weight.assign(weights[name])


def set_training(model: keras.Layer, training: bool) -> None:
    """Do nothing: a Keras model is told at each call, by ``training=``."""


def number(loss: Any) -> float:
    return float(loss)


def predictor(model: keras.Layer) -> Predict:
    def call(ids: Any, state: Any) -> Any:
        return model(ids, state, training=False)

    any_shape = tf.function(call, reduce_retracing=True)
    one_shape: dict[tuple, Any] = {}

    def graph_for(ids: tf.Tensor, state: Any) -> Any:
        # Writing repeats one small call, and a graph for just its shapes takes half the time.
        parts = [ids, *tf.nest.flatten(state)]
        if ids.shape[-1] != 1 or not all(isinstance(part, tf.Tensor) for part in parts):
            return any_shape
        shapes = tuple((*part.shape, part.dtype) for part in parts)
        if shapes not in one_shape and len(one_shape) < MOST_SHAPES:
            one_shape[shapes] = tf.function(call).get_concrete_function(ids, state)
        return one_shape.get(shapes, any_shape)

    def predict(ids: np.ndarray, state: Any) -> tuple[np.ndarray, Any]:
        inputs = tf.constant(ids)
        logits, state = graph_for(inputs, state)(inputs, state)
        return logits.numpy(), state

    return predict


def classifier(model: keras.Layer) -> Classify:
    any_batch = [tf.TensorSpec([None, None], tf.int64)]
    graph = tf.function(lambda ids: model(ids, training=False), input_signature=any_batch)
    return lambda ids, lengths: graph(ids).numpy()


def _named(model: keras.Layer) -> dict[str, Any]:
    if not model.weights:
        raise InputError("This Keras model has no weights yet. Call it once on a batch first.")
    # Names such as "lstm_3" and "variable_2" depend on what the kernel built before.
    return {
        f"{position}." + re.sub(r"^variable_\d+$", "variable", weight.name): weight
        for position, weight in enumerate(model.weights)
    }
