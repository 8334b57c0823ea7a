"""Keeps every test, notebooks included, away from the network and from a learner's own files."""

import os
import signal
import tempfile

# A background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

_scratch = tempfile.TemporaryDirectory(prefix="course-tests-")
os.environ.setdefault("COURSE_MODE", "quick")
os.environ["COURSE_RUNS_DIR"] = f"{_scratch.name}/runs"
if os.environ["COURSE_MODE"] == "quick":
    os.environ["COURSE_DATA_DIR"] = f"{_scratch.name}/data"
    os.environ["COURSE_CACHE_DIR"] = f"{_scratch.name}/cache"
    # The stand-in for the hub answers at once, and a socket refuses a very long timeout.
    os.environ.pop("HF_HUB_ETAG_TIMEOUT", None)
    # Tests run side by side, and small models gain nothing from more threads.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "TF_NUM_INTRAOP_THREADS"):
        os.environ.setdefault(variable, "1")


def pytest_configure():
    import matplotlib  # only now, since NumPy reads the number of threads as it loads

    matplotlib.use("Agg")  # or every figure gets a window, on Windows and macOS


def pytest_unconfigure():
    _scratch.cleanup()
