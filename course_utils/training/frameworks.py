"""Starting a framework, and calling its models with NumPy arrays."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from course_utils.errors import InputError
from course_utils.training.allocator import keep_freed_memory

Predict = Callable[[np.ndarray, Any], tuple[np.ndarray, Any]]
Classify = Callable[[np.ndarray, np.ndarray], np.ndarray]


def setup_torch(seed: int = 0, device: str | None = None) -> Any:
    """Seed PyTorch and return the device to use. Call it before ``import torch``.

    Args:
        seed: The same seed gives the same result on one CPU.
        device: "cpu", "cuda" or "mps". The default is CUDA when present, else the CPU.
    """
    # By default idle threads spin, and training slows fivefold beside one busy program.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    keep_freed_memory()
    return import_module("course_utils.training.torch_adapter").setup(seed, device)


def setup_tensorflow(seed: int = 0) -> None:
    """Load TensorFlow without its start-up log, and seed it. Call it before importing it."""
    os.environ["KERAS_BACKEND"] = "tensorflow"
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # faster recurrent layers on a CPU
    keep_freed_memory()
    with _native_stderr_hidden():
        import_module("course_utils.training.keras_adapter").setup(seed)


def predictor(model: Any) -> Predict:
    """Wrap a language model as the function that the sampler and the score take.

    Args:
        model: A PyTorch or Keras model. ``model(ids, state)`` must return logits of shape
            (batch, time, vocabulary) and the new state; a state of None means zeros.

    Returns:
        ``predict(ids, state) -> (logits, state)`` on NumPy ids and logits, with dropout off.
        It always uses the model's current weights.
    """
    return adapter_for(model).predictor(model)


def classifier(model: Any) -> Classify:
    """Wrap a classifier as the function that `class_probabilities` and its score take.

    Args:
        model: In PyTorch, ``model(ids, lengths)`` must return logits of shape (batch, classes);
            the lengths stay on the CPU. In Keras it is ``model(ids)``.

    Returns:
        ``classify(ids, lengths) -> logits`` on NumPy arrays, with dropout off.
    """
    return adapter_for(model).classifier(model)


def speed_up(model: Any) -> Any:
    """Make a PyTorch model's ``nn.GRU`` layers faster on a CPU, in place, and return the model.

    On a CPU, PyTorch runs a GRU as a dozen small operations for each time step, and autograd
    records every one. After this call a whole sequence is one operation, whose gradient is
    worked out by hand. The weights and their names stay the same, and so do the results, but for
    rounding. A gradient of a gradient is no longer possible.

    That helps where a time step is small, as with 64 rows of up to 128 units. Larger layers,
    stacked or bidirectional ones and those on a GPU run as before.
    """
    from torch import nn

    from course_utils.training.fast_gru import FastGRU

    if not isinstance(model, nn.Module):
        raise InputError(f"Expected a PyTorch model, not {type(model).__name__}.")
    for layer in model.modules():
        if (
            type(layer) is nn.GRU
            and layer.bias
            and layer.num_layers == 1
            and not layer.bidirectional
        ):
            layer.__class__ = FastGRU
    return model


def adapter_for(model: Any) -> ModuleType:
    """Return the adapter module of the model's framework, without loading the other one."""
    if "torch" in sys.modules and isinstance(model, sys.modules["torch"].nn.Module):
        return import_module("course_utils.training.torch_adapter")
    if "keras" in sys.modules and isinstance(model, sys.modules["keras"].Layer):
        return import_module("course_utils.training.keras_adapter")
    raise InputError(f"Expected a PyTorch or Keras model, not {type(model).__name__}.")


@contextmanager
def _native_stderr_hidden() -> Iterator[None]:
    # TensorFlow's first lines come from C++ before any log level applies.
    original = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
            yield
    finally:
        os.dup2(original, 2)
        os.close(original)
