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


def test_run_all_adds_up_each_lessons_median():
    def lesson(ours, theirs):
        sides = [[{"seconds": s, "gigabytes": 1, "score": 0.5} for s in t] for t in (ours, theirs)]
        sides[0][0]["second_peak"] = 2  # only the first run measures it
        return {"sides": [{"name": "", "runs": runs} for runs in sides]}

    records = {
        f"{speed_tables.RUN_ALL}01": lesson([90, 30, 20], [60, 60, 60]),
        f"{speed_tables.RUN_ALL}02": lesson([20, 70, 90], [90, 10, 99]),
    }
    first, _, total = speed_tables.by_lesson(records).splitlines()[2:]
    assert first == "| 01 | 30 s (60 s) | 2.00x | 0.500 (0.500) | 1.0 GB (1.0 GB) | 2.0 GB | 3 |"
    assert total.startswith("| All | 100 s (150 s) | 1.50x |")
