import ast
import graphlib
import inspect
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import course_utils as cu
from course_utils import settings
from course_utils.cli import main
from course_utils.workspace import fill_work_folder


def test_every_name_imports_without_a_framework():
    program = "from course_utils import *; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "course_utils.training.loop" in loaded
    assert not {"torch", "tensorflow", "keras", "spacy", "sklearn", "transformers"} & set(loaded)


@pytest.mark.parametrize(
    ("program", "unneeded"),
    [
        ("from course_utils import check, pad, setup_torch", {"pandas", "matplotlib", "IPython"}),
        ("import course_utils.use", {"matplotlib", "IPython"}),
    ],
)
def test_an_exercise_and_use_py_load_only_what_they_need(program, unneeded):
    command = [sys.executable, "-c", f"{program}; import sys; print(*sys.modules)"]
    assert not unneeded & set(subprocess.check_output(command, text=True).split())


def test_every_helper_says_which_lesson_shows_it():
    helpers = dict(inspect.getmembers(cu, inspect.isfunction))
    named = re.compile("lesson|appendix|exercise", re.IGNORECASE)
    assert len(helpers) > 40
    assert [name for name, value in helpers.items() if not named.search(value.__doc__)] == []


@pytest.mark.parametrize("depth", [2, 3], ids=["folders", "files"])
def test_imports_have_no_circle_even_inside_functions(depth):
    package, needs = Path(cu.__file__).parent, {}
    for path in set(package.rglob("*.py")) - {package / "__init__.py"}:
        module = path.relative_to(package.parent).with_suffix("").parts[:depth]
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("course_"):
                assert node.module.startswith("course_utils")
                names = {(*node.module.split("."), alias.name)[:depth] for alias in node.names}
                needs.setdefault(module, set()).update(names - {module})
    # A name from a file at the top of the package stands for that file.
    top = {("course_utils", path.stem) for path in package.glob("*.py")}
    needs = {m: {n[:2] if n[:2] in top else n for n in names} for m, names in needs.items()}
    assert len(list(graphlib.TopologicalSorter(needs).static_order())) > 10


def test_the_course_folder_is_the_one_that_you_are_in(tmp_path, monkeypatch):
    for folder in ("lessons", "course_utils", "work"):
        (tmp_path / folder).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.delenv("COURSE_RUNS_DIR")
    assert (settings.course_root(), settings.runs_dir()) == (tmp_path, tmp_path / "runs")


def test_in_a_shared_checkout_each_user_has_folders_of_their_own(tmp_path, monkeypatch):
    root = settings.course_root()
    monkeypatch.setattr(os, "getuid", lambda: root.stat().st_uid + 1, raising=False)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    for name in ("DATA", "RUNS", "CACHE"):
        monkeypatch.delenv(f"COURSE_{name}_DIR", raising=False)
    mine = tmp_path / "rnn-text-course"
    assert (settings.runs_dir(), settings.cache_dir()) == (mine / "runs", mine / ".cache")
    assert settings.data_dir() == root / "data"
    assert main(["lab", "--copy-only"]) == 0
    assert (mine / "work/start.md").exists() and (mine / "docs/your-data.md").exists()


def test_folders_do_not_depend_on_where_the_kernel_starts(tmp_path, monkeypatch):
    root = settings.course_root()
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("COURSE_DATA_DIR")
    monkeypatch.setenv("COURSE_RUNS_DIR", "mine")
    assert (settings.data_dir(), settings.runs_dir()) == (root / "data", root / "mine")


def test_a_mistyped_mode_is_refused(monkeypatch):
    monkeypatch.setenv("COURSE_MODE", "fast")
    with pytest.raises(cu.InputError, match="'full' or 'quick'"):
        cu.is_quick()


def test_work_copies_are_never_overwritten(tmp_path):
    def publish(name, source, outputs=()):
        path = tmp_path / "lessons" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"cells": [{"source": source, "outputs": outputs}]}))

    publish("01.ipynb", "one")
    publish("exercises/01.ipynb", "two")
    assert fill_work_folder(tmp_path, tmp_path) == (["01.ipynb", "exercises/01.ipynb"], [])
    (tmp_path / "work/01.ipynb").write_text("my work")
    publish("01.ipynb", "one, revised")
    publish("exercises/01.ipynb", "two", ["a new output"])
    assert fill_work_folder(tmp_path, tmp_path) == ([], ["01.ipynb"])
    assert (tmp_path / "work/01.ipynb").read_text() == "my work"
