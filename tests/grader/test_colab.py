"""The Colab edition. `google.colab` is stood in for; maintenance/colab.py runs the lessons."""

import functools
import http.server
import os
import re
import subprocess
import threading
import tomllib
import venv
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from packaging.requirements import Requirement

from course_grader.colab import colab_edition, pip_address
from course_utils.cli import main
from course_utils.errors import InputError
from maintenance.notebooks import ROOT, lesson_stems

WHEEL_URL = "https://example.invalid/rnn_text_course-1-py3-none-any.whl"
GOOGLE_COLAB = """
import os, shutil, sys, types
colab = sys.modules["google.colab"] = types.ModuleType("google.colab")
colab.files = types.SimpleNamespace(upload=lambda: shutil.copy(os.environ["UPLOAD"], "."))
colab.drive = types.SimpleNamespace(mount=lambda at: os.makedirs(at + "/MyDrive"))
"""


@pytest.fixture(scope="module")
def edition(shared_room):
    """The colab/ folder of the real course's bundle, with the tiny assignment."""
    out, masters = shared_room.root / "course.zip", shared_room.master_path.parent
    arguments = ["--out", out, "--masters", masters, "--colab-from", WHEEL_URL]
    assert main(["bundle", *map(str, arguments)]) == 0
    with zipfile.ZipFile(out) as bundle:
        bundle.extractall(shared_room.root)
    return shared_room.root / "rnn-text-course/colab"


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory):
    builder, folder = venv.EnvBuilder(with_pip=True), tmp_path_factory.mktemp("venv")
    builder.create(folder)
    return builder.ensure_directories(folder).env_exe


@pytest.fixture
def first_cell(bare_python, tmp_path):
    """Run the first cell in a new runtime, and return its output and then the packages there."""

    def run(address="", upload="", drive=False):
        cell = colab_edition(new_notebook(), "01.ipynb", address).cells[0].source
        program = GOOGLE_COLAB + cell.replace("drive = False", f"drive = {drive}")
        program += "\nimport importlib.metadata as m; print(*(d.name for d in m.distributions()))"
        environment = os.environ | {"UPLOAD": str(upload), "PYTHONPATH": "", "PIP_NO_INDEX": "1"}
        environment["PYTHONUTF8"] = "1"  # as in Colab
        ran = subprocess.run(
            [bare_python, "-c", program], cwd=tmp_path, env=environment, capture_output=True
        )
        return (ran.stdout + ran.stderr).decode(errors="replace")

    yield run
    pip = [bare_python, "-I", "-m", "pip", "uninstall", "--yes", "rnn-text-course"]
    subprocess.run(pip, check=True, capture_output=True)


def test_every_notebook_has_an_edition_with_the_same_code_and_no_dead_link(edition, shared_room):
    names = [f"{stem}.ipynb" for stem in lesson_stems()] + [f"exercises/{shared_room.name}.ipynb"]
    for name in names:
        ours, theirs = (nbformat.read(edition.with_name(f) / name, 4) for f in ("lessons", "colab"))
        nbformat.validate(theirs)
        first, *code = (cell for cell in theirs.cells if cell.cell_type == "code")
        assert first == theirs.cells[0] and f'course_address = "{WHEEL_URL}"' in first.source
        assert code == [cell for cell in ours.cells if cell.cell_type == "code"]
        prose = " ".join(cell.source for cell in theirs.cells if cell.cell_type == "markdown")
        assert not re.findall(r"\]\([^\s:)]+\.(?:ipynb|md)", prose)


def test_a_link_to_a_file_names_it_and_code_is_left_alone():
    kept = "[site](https://example.invalid/a) `layers[0](x)` $f[i](x)$ [up](#top)"
    text = f"[lesson 2](../02.ipynb), [saved\nmodels](../../docs/models.md#use). {kept}"
    edition = colab_edition(new_notebook(cells=[new_markdown_cell(text)]), "exercises/02.ipynb")
    assert edition.cells[-1].source == f"lesson 2, saved\nmodels (`docs/models.md`). {kept}"


def test_the_wheel_holds_the_package_and_not_the_grader(edition):
    with zipfile.ZipFile(next(edition.glob("*.whl"))) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info/" not in name}
    ours = (path for path in ROOT.glob("course_utils/**/*.*") if ".pyc" not in path.name)
    assert names == {path.relative_to(ROOT).as_posix() for path in ours}


def test_an_uploaded_wheel_is_installed_once_and_alone(first_cell, edition, tmp_path):
    wheel = next(edition.glob("*.whl"))
    said = first_cell(upload=wheel)
    assert str(tmp_path / "runs") in said
    assert set(said.splitlines()[-1].split()) - {"pip", "setuptools"} == {"rnn-text-course"}
    (tmp_path / wheel.name).unlink()
    said = first_cell(drive=True)
    assert "Choose" not in said and str(tmp_path / "drive/MyDrive/rnn-text-course/runs") in said


def test_a_wheel_is_installed_from_its_address_and_a_failure_is_shown(first_cell, edition):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=edition)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        folder, wheel = f"http://127.0.0.1:{server.server_port}", next(edition.glob("*.whl")).name
        missing, found = first_cell(f"{folder}/old/{wheel}"), first_cell(f"{folder}/{wheel}")
        server.shutdown()
    assert "cannot be installed" in missing and "404" in missing
    assert "rnn-text-course" in found.splitlines()[-1].split()


def test_the_wrong_upload_is_explained(first_cell):
    assert "Run this cell again" in first_cell(upload=ROOT / "README.md")


def test_addresses():
    git = "https://example.invalid/course.git"
    assert pip_address(git) == pip_address(f"git+{git} ") == f"git+{git}"
    assert pip_address(f"{git}@v1") == f"git+{git}@v1"
    for wrong in ["", "dist/a.whl", "https://example.invalid/file/d/1/view", "git@host:a.git"]:
        with pytest.raises(InputError, match=r"\.whl or in \.git"):
            pip_address(wrong)


def test_colab_has_every_library_and_the_lower_bounds_have_been_run():
    def pins(name):
        return dict(re.findall(r"(\S+)==(\S+)", (ROOT / name).read_text(encoding="utf-8")))

    colab, pinned = pins("maintenance/colab.txt"), pins("constraints.txt")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for needed in map(Requirement, project["dependencies"]):
        is_pinned = needed.name in ("jupyterlab", "tensorflow", "tensorflow-cpu")
        version = (pinned if is_pinned else colab)[needed.name]
        (bound,) = (each for each in needed.specifier if each.operator == ">=")
        assert version.removesuffix(".0") == bound.version, needed


def test_work_handed_in_from_colab_is_graded_like_any_other(edition, room, in_process):
    def as_colab_saves_it(answers, metadata=True):
        notebook = nbformat.read(edition / "exercises" / room.master_path.name, 4)
        for cell, answer in zip(notebook.cells[2:], answers.cells, strict=True):
            if answer.metadata.nbgrader.solution:
                cell.source = answer.source
        for cell in notebook.cells:
            name = cell.pop("id")
            cell.metadata = cell.metadata | {"id": name} if metadata else {}
        return notebook | {"nbformat_minor": 0, "metadata": {"colab": {"provenance": []}}}

    master = nbformat.read(room.master_path, 4)
    master.cells[1].source += "\nThese are the exercises that go with [lesson 9](../09.ipynb)."
    nbformat.write(master, room.master_path)
    linked = colab_edition(new_notebook(cells=[master.cells[1]]), "exercises/09.ipynb").cells[-1]
    classes = {
        "right": room.solved(),
        "wrong": room.solved(double="def double(x):\n    return x"),
        "written": room.solved(why="Because of the gates."),
    }
    for student, answers in classes.items():
        room.hand_in(student, answers)
        for suffix, metadata in (("colab", True), ("bare", False)):
            notebook = as_colab_saves_it(answers, metadata)
            notebook["cells"][3].source = linked.source
            room.hand_in(f"{student}{suffix}", notebook)
    rows = {
        student: row | {"student": "", "name": "", "file": ""}
        for student, row in room.grade().items()
    }
    assert [rows[student]["status"] for student in classes] == ["graded", "graded", "needs marking"]
    for student in classes:
        assert rows[student] == rows[f"{student}colab"] == rows[f"{student}bare"]
