"""A character GRU outside PyTorch, for writing text."""

from typing import Any

import numpy as np

from course_utils.errors import InputError
from course_utils.training.frameworks import Predict
from course_utils.training.gru_arithmetic import by_gate, step


def gru_predictor(embedding: Any, gru: Any, projection: Any) -> Predict:
    """Return what `predictor` would for these three PyTorch layers in a row, but in NumPy.

    For one character, calling PyTorch's layers costs more than their arithmetic, so this writes
    a text several times faster. It works on a copy of the weights: make it after training.

    Args:
        embedding: An ``nn.Embedding``.
        gru: An ``nn.GRU`` of one direction, with biases. It may have several layers.
        projection: An ``nn.Linear``, with a bias.
    """
    if getattr(gru, "mode", None) != "GRU" or gru.bidirectional or not gru.bias:
        raise InputError(f"Expected an nn.GRU of one direction, with biases, not {gru}.")
    (w_x, w_h, b_x, b_h), *upper = (by_gate(_copies(*weights)) for weights in gru.all_weights)
    table, w_out, b_out = _copies(embedding.weight, projection.weight.T, projection.bias)
    from_character = table @ w_x + b_x  # (3, V, H): the same at every time step

    def predict(ids: np.ndarray, state: Any) -> tuple[np.ndarray, Any]:
        if state is None:
            state = np.zeros((gru.num_layers, len(ids), gru.hidden_size), table.dtype)
        logits = np.empty((*ids.shape, len(b_out)), table.dtype)
        for time in range(ids.shape[1]):
            before, h = state, state[0]
            state = [step(from_character.take(ids[:, time], 1), h @ w_h + b_h, h)]
            for level, (w_below, w_own, b_below, b_own) in enumerate(upper, 1):
                h = before[level]
                state.append(step(state[-1] @ w_below + b_below, h @ w_own + b_own, h))
            np.add(state[-1] @ w_out, b_out, out=logits[:, time])
        return logits, state

    return predict


def _copies(*tensors: Any) -> list[np.ndarray]:
    return [tensor.numpy(force=True).copy() for tensor in tensors]
