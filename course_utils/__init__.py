"""Loaders, batching, one training loop, one sampler and plots for the lessons.

Use it as ``import course_utils as cu``. Importing it loads neither PyTorch nor TensorFlow.
"""

import io
import sys

import lazy_loader

# An exercise or a command needs few of the names, and importing them all takes half a second.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# Windows writes redirected output in a code page that lacks most letters, and `print` would fail.
if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(errors="backslashreplace")
