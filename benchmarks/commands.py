"""Timing whole commands, from starting Python to the last file written."""

import contextlib
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import psutil

from benchmarks.lessons import Figures

SECONDS_BETWEEN_LOOKS = 0.1


def run_together(*commands: Sequence[object], folder: Path) -> Figures:
    """Return the time until all have ended, and the most memory that all their processes held."""
    with tempfile.TemporaryFile("w+") as log:
        started, peak = time.perf_counter(), 0
        running = [
            subprocess.Popen(list(map(str, command)), cwd=folder, stdout=log, stderr=log)
            for command in commands
        ]
        for process in running:
            while process.poll() is None:
                peak = max(peak, _memory_of_children())
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(SECONDS_BETWEEN_LOOKS)
        seconds = time.perf_counter() - started
        if any(process.returncode for process in running):
            log.seek(0)
            raise RuntimeError(log.read()[-3000:])
    return {"seconds": seconds, "gigabytes": peak / 1e9}


def _memory_of_children() -> int:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            total += process.memory_info().rss
    return total
