"""How much memory a kernel has needed."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

PRINT_PEAK = """import resource, sys
unit = 1 if sys.platform == "darwin" else 1024
print(round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9, 2))"""


def peak_cell() -> NotebookNode:
    """Return a cell that measures the peak so far; once it has run, `gigabytes` reads it."""
    return new_code_cell(PRINT_PEAK)


def gigabytes(peak: NotebookNode) -> float:
    return float(peak.outputs[0].text)
