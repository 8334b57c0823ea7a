"""That the benchmarks still fit the lessons, and that their tables add up. Nothing is timed."""

import pytest

from benchmarks import characters, lessons, tagging
from maintenance import speed_tables
from maintenance.notebooks import read_lesson


@pytest.mark.parametrize(
    ("stem", "edits"),
    [(tagging.STEM, tagging.NO_GLOVE)]
    + [(lessons.PACKED_GRU, [edit]) for edit in lessons.SPEED_UPS.values()],
)
def test_an_edit_changes_the_lesson_and_leaves_it_valid(stem, edits):
    before, after = (
        "\n".join(cell.source for cell in lessons.cells_to_training(stem, made))
        for made in ([], edits)
    )
    assert before != after
    compile(after, stem, "exec")


def test_the_longer_run_is_the_one_that_lesson_6_suggests():
    closing = read_lesson("06_inside_the_cell").cells[-1].source
    assert all(f"`{name} = {value}`" in closing for name, value in characters.LARGER.items())


def test_a_row_has_the_medians_and_their_ratio():
    sides = [
        {"name": name, "runs": [{"seconds": s, "gigabytes": s / 10, "loss": 1.5} for s in times]}
        for name, times in {"ours": [9, 2, 1], "theirs": [30]}.items()
    ]
    assert speed_tables.every_side({"Work": {"sides": sides}}).splitlines()[2:] == [
        "| Work | ours | 2.0 s |  | 0.2 GB | loss 1.500 | 3 |",
        "|  | theirs | 30 s | 15.00x | 3.0 GB | loss 1.500 | 1 |",
    ]
