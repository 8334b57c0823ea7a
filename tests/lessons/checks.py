"""What is asked of every lesson. Each lesson's test class fills in the attributes."""

import copy
import csv
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap

import pytest
from nbformat.v4 import new_code_cell

import course_utils as cu
from course_utils.settings import mode
from maintenance.claims import SEEDS, contradicted, read_claims
from maintenance.notebooks import LESSONS, ROOT, execute, read_lesson, tagged, tidy

CLOCK = re.compile(r"\(\d+ s\)|\d+ min \d+ s|\d{4}-\d\d-\d\d_[\w.]+|0x[0-9a-f]+")
# Quick mode's text is Python's own reference, so its last tenth changes with the version.
QUICK_KNESER_NEY = (1.1, 1.8)


def shown(cell):
    """Return a cell's texts and pictures, less the times and the names of dated folders."""
    data = [output.get("data") or {"text/plain": output.text} for output in cell.outputs]
    text = "".join(part["text/plain"] for part in data)
    return CLOCK.sub("", text), [hash(part["image/png"]) for part in data if "image/png" in part]


class LessonChecks:
    stem: str
    metric: str  # "val_loss" or "test_accuracy"
    bounds: dict  # for each mode, the (lowest, highest) value of a model that has learned
    baseline_bounds: dict  # likewise
    changed_setting: tuple  # a setting, another value for it, and its key in the checkpoint

    @staticmethod
    def after_restart():
        """Asserts for a new kernel, after the cells `parameters`, `reload`, `imports` and `model`.

        Each argument is the notebook's variable of that name.
        """
        raise NotImplementedError

    @pytest.fixture(scope="class")
    @classmethod
    def runs(cls, tmp_path_factory):
        folder = tmp_path_factory.mktemp("runs")
        command = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "-xq"]
        # --noconftest, or the notebook would get a runs folder that is gone when nbval ends.
        command += ["--noconftest", "-p", "no:cacheprovider", LESSONS / f"{cls.stem}.ipynb"]
        environment = os.environ | {"COURSE_RUNS_DIR": str(folder)}
        nbval = subprocess.run(command, env=environment, capture_output=True, errors="replace")
        assert nbval.returncode == 0, nbval.stdout[-6000:] + nbval.stderr[-2000:]
        return folder

    def test_runs_under_nbval_and_learns(self, runs):
        results = json.loads((runs / self.stem / "results.json").read_bytes())
        assert results["mode"] == mode()
        assert results["stand_in"] or mode() == "full"
        self.assert_learned(results)
        if mode() == "full":
            assert contradicted(self.stem, results["metrics"]) == []

    def test_saved_model_works_after_a_restart(self, runs):
        notebook = read_lesson(self.stem)
        check = textwrap.dedent(inspect.getsource(self.after_restart))
        call = f"after_restart({', '.join(inspect.signature(self.after_restart).parameters)})"
        use_it_again = tagged(notebook, ["parameters", "reload"])
        assert len(use_it_again) == 2
        notebook.cells = use_it_again + tagged(notebook, ["imports", "model"])
        notebook.cells.append(new_code_cell(f"{check}\n{call}"))
        saved = sorted(runs.rglob("*.safetensors"))
        execute(notebook, {"COURSE_RUNS_DIR": str(runs)})
        assert saved and sorted(runs.rglob("*.safetensors")) == saved

    def test_use_py_works_from_a_moved_folder(self, runs, tmp_path):
        folder = shutil.copytree(max(runs.glob("*/*/use.py")).parent, tmp_path / "moved é")
        labels = cu.load_checkpoint(next(folder.glob("*.safetensors"))).labels
        (tmp_path / "new.csv").write_text("id;text\n1;A fine story\n2;\n3;dull", encoding="utf-8")
        arguments = ["new.csv", "--out", "out.csv"] if labels else ["the ", "--length", "50"]
        command = [sys.executable, folder / "use.py", *arguments]
        output = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
        if labels:
            with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
                rows = list(csv.DictReader(file))
            assert [row["id"] for row in rows] == ["1", "2", "3"]
            assert all(row["prediction"] in labels and float(row["probability"]) for row in rows)
        else:
            assert output.startswith("the ") and len(output) == 55

    @pytest.mark.slow
    def test_any_cell_runs_again_and_a_changed_setting_takes_effect(self, tmp_path):
        notebook = read_lesson(self.stem)
        first = [cell for cell in notebook.cells if cell.cell_type == "code"]
        # Backwards, so that each cell meets whatever the later ones have left behind.
        again = copy.deepcopy(first[::-1])
        name, value, key = self.changed_setting
        changed = [new_code_cell(f"{name} = {value!r}"), *tagged(notebook, ["training"])]
        notebook.cells = first + again + copy.deepcopy(changed)
        for number, cell in enumerate(notebook.cells):
            cell.id = str(number)
        tidy(execute(notebook, {"COURSE_RUNS_DIR": str(tmp_path)}))

        for before, after in zip(first, again[::-1], strict=True):
            if "timed" not in before.metadata.get("tags", ()):
                assert shown(after) == shown(before), before.source
        newest = {path.name: path for path in sorted(tmp_path.glob("*/*/*.safetensors"))}
        assert value in [cu.load_checkpoint(path).settings.get(key) for path in newest.values()]

    def test_claims_are_the_lessons_own_words(self):
        cells = read_lesson(self.stem).cells
        prose = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
        assert [words for words in read_claims(self.stem) if words not in prose] == []

    def test_stored_full_run_learned_and_bears_out_the_claims(self):
        results = json.loads((ROOT / "docs/results.json").read_bytes())[self.stem]
        assert results["mode"] == "full" and not results["stand_in"]
        self.assert_learned(results)
        assert contradicted(self.stem, results["metrics"]) == []

    def test_claims_hold_on_two_more_seeds(self):
        seeds = json.loads((SEEDS / f"{self.stem}.json").read_bytes())
        assert [contradicted(self.stem, seeds[seed]) for seed in ("1", "2")] == [[], []]

    def assert_learned(self, results):
        for name, bounds in {self.metric: self.bounds, "baseline": self.baseline_bounds}.items():
            lowest, highest = bounds[results["mode"]]
            assert lowest <= results["metrics"][name] <= highest, name
