"""Starting a framework, and calling its models with NumPy arrays."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from course_utils.errors import InputError
from course_utils.scores import Classify, Predict
from course_utils.training.allocator import keep_freed_memory


def setup_torch(seed: int = 0, device: str | None = None) -> Any:
    """Seed PyTorch and return the device to use. Call it before ``import torch``, as lesson 2 does.

    Args:
        seed: The same seed gives the same result on one CPU.
        device: "cpu", "cuda" or "mps". The default is CUDA when present, else the CPU.
    """
    # By default idle threads spin, and training slows fivefold beside one busy program.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")
    # oneDNN keeps an LSTM routine for each shape of batch. Hundreds of them, scattered through the
    # heap, stop freed memory from being used again, and an epoch of lesson 5 takes a fifth longer.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16")
    keep_freed_memory()
    from course_utils.training import torch_backend

    return torch_backend.setup(seed, device)


def setup_tensorflow(seed: int = 0) -> None:
    """Load TensorFlow quietly, and seed it. Call it before importing it, as lesson 1 does."""
    os.environ["KERAS_BACKEND"] = "tensorflow"
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # faster recurrent layers on a CPU
    keep_freed_memory()
    with _native_stderr_hidden():
        from course_utils.training import keras_backend

        keras_backend.setup(seed)


def predictor(model: Any) -> Predict:
    """Wrap a language model as the function that the sampler and the score take (lesson 1).

    Args:
        model: A PyTorch or Keras model. ``model(ids, state)`` must return logits of shape
            (batch, time, vocabulary) and the new state; a state of None means zeros.

    Returns:
        ``predict(ids, state) -> (logits, state)`` on NumPy ids and logits, with dropout off.
        It always uses the model's current weights.
    """
    return backend_for(model).predictor(model)


def classifier(model: Any) -> Classify:
    """Wrap a classifier as the function that `class_probabilities` and its score take (lesson 3).

    Args:
        model: In PyTorch, ``model(ids, lengths)`` must return logits of shape (batch, classes),
            or (batch, time, classes); the lengths stay on the CPU. In Keras it is ``model(ids)``.

    Returns:
        ``classify(ids, lengths) -> logits`` on NumPy arrays, with dropout off.
    """
    return backend_for(model).classifier(model)


def speed_up(model: Any) -> Any:
    """Make a PyTorch model's ``nn.GRU`` layers faster on a CPU, in place, and return the model.

    On a CPU, PyTorch runs a GRU as a dozen small operations for each time step, and autograd
    records every one. After this call a whole sequence is one operation, whose gradient is
    worked out by hand. The weights and their names stay the same, and so do the results, but for
    rounding. Gradients of gradients, ``torch.func.grad`` and ``torch.jit.script`` no longer work.

    That helps where a time step is small, as with 64 rows of up to 128 units. Larger layers,
    stacked or bidirectional ones and those on a GPU run as before. Lesson 4 uses it.
    """
    from course_utils.training import fast_gru

    return fast_gru.convert(model)


def backend_for(model: Any) -> ModuleType:
    """Return the back end of the model's framework, without loading the other one."""
    if "torch" in sys.modules and isinstance(model, sys.modules["torch"].nn.Module):
        from course_utils.training import torch_backend

        return torch_backend
    if "keras" in sys.modules and isinstance(model, sys.modules["keras"].Layer):
        from course_utils.training import keras_backend

        return keras_backend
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
