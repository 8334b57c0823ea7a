"""Making Linux's memory allocator suit a training loop. Elsewhere these do nothing."""

import ctypes
import mmap
import platform
from pathlib import Path

ALLOWANCE = 512 << 20  # bytes of freed memory worth keeping

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # mallopt(3)'s numbers for these options


def keep_freed_memory() -> None:
    """Keep what one step frees for the next: page faults can cost as much as the arithmetic."""
    if _GLIBC:
        _GLIBC.mallopt(_TRIM_THRESHOLD, ALLOWANCE)
        _GLIBC.mallopt(_MMAP_THRESHOLD, 128 << 20)


def release_freed_memory() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)


class Housekeeper:
    """Hands back the holes that batches of many sizes leave, which would grow to gigabytes."""

    def __init__(self) -> None:
        self.release()

    def release(self) -> None:
        release_freed_memory()
        self._limit = _resident_bytes() + ALLOWANCE

    def release_if_grown(self) -> None:
        if _resident_bytes() > self._limit:
            self.release()


def _resident_bytes() -> int:
    pages = int(Path("/proc/self/statm").read_bytes().split()[1]) if _GLIBC else 0
    return pages * mmap.PAGESIZE
