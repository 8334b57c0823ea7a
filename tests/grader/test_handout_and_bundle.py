"""What students are given."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from course_grader import masters
from course_grader.handout import student_copy
from course_utils.cli import main
from course_utils.errors import InputError

LESSON = new_notebook(cells=[new_code_cell("from course_utils.diagrams import (\n    gru,\n)")])
PUBLIC = {
    "README.md": "[1](lessons/01.ipynb) [help](docs/help.md#top) [a](docs/teaching.md) grades.csv",
    "pyproject.toml": '[project]\nname = "course-utils"\nversion = "1"\n\n'
    '[project.scripts]\ncourse = "course_utils.cli:main"\n\n'
    '[project.entry-points."course_utils.commands"]\ngrader = "course_grader.cli:add_commands"\n',
    "docs/help.md": "![a picture](a%20picture.png) [the gradebook](../grading/a)",
    "docs/a picture.png": "",
    "lessons/01.ipynb": nbformat.writes(LESSON),
    "course_utils/__init__.py": "",
    "course_utils/cli.py": "from course_utils.data.titles import load  # no answers here",
    "course_utils/data/__init__.py": "",
    "course_utils/data/titles.py": 'Path(__file__).with_name("titles.csv")',
    "course_utils/data/titles.csv": "",
    "course_utils/diagrams/gru.py": "",
}


@pytest.fixture
def course(room, monkeypatch):
    """A checkout in miniature, with things lying about that students must not get."""
    private = ["work/01.ipynb", "runs/a", "data/imdb.gz", "grades.csv", "grading/a", "tests/a.py"]
    private += ["docs/teaching.md", "instructor/a.py", "lessons/.ipynb_checkpoints/01.ipynb"]
    private += ["course_utils/__pycache__/a.pyc", f"lessons/exercises/{room.name}.ipynb"]
    private += ["lessons/grades.csv", "docs/my-notes.md", "lessons/01-Copy1.ipynb", "LICENSE.old"]
    private += ["course_utils/answers.py", "course_utils/data/class.csv", "lessons/11_draft.ipynb"]
    root = room.root / "course"
    for name, text in (dict.fromkeys(private, "private") | PUBLIC).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    monkeypatch.setattr(masters.settings, "course_root", lambda: root)
    return root


def run(room, *arguments):
    return main([*map(str, arguments), "--masters", str(room.master_path.parent)])


def test_the_copy_has_stubs_and_the_faulty_code(room, course):
    assert run(room, "exercises", "09_tiny") == 0
    text = (course / "lessons" / "exercises" / room.master_path.name).read_text()
    assert "model-" not in text and "4321" not in text and "course solutions" in text
    copy = nbformat.reads(text, as_version=4)
    assert "raise NotImplementedError()" in room.cell(copy, "double-answer").source
    assert "items[0]" in room.cell(copy, "last-answer").source
    assert room.cell(copy, "why").source == "YOUR ANSWER HERE"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("### END SOLUTION", "", "no end solution"),
        ("### END HIDDEN TESTS", "", "hidden test"),
        ("### BEGIN HIDDEN", "    ### BEGIN HIDDEN", "unindented"),
        ("```python", "```", "no ```python block"),
        ('"grade": true', '"grade": false', "exactly one"),
        ('"grade_id": "last"', '"grade_id": "double"', "Duplicate"),
    ],
)
def test_a_malformed_master_is_refused(room, old, new, message):
    room.master_path.write_text(room.master_path.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        student_copy(room.master)


def test_solutions_go_to_ones_own_folder_but_never_over_a_learners_notes(room, course, monkeypatch):
    monkeypatch.setattr(masters.settings, "own_folder", lambda: room.root / "home")
    path = room.root / "home" / "work" / "solutions" / room.master_path.name
    assert run(room, "solutions", "9") == 0 and "model-explanation" in path.read_text()
    path.write_text("my notes")
    assert run(room, "solutions", "9") == 0 and path.read_text() == "my notes"


def test_the_bundle_holds_only_the_courses_own_files(room, course, capsys):
    assert run(room, "bundle", "--out", room.root / "course.zip") == 0
    with zipfile.ZipFile(room.root / "course.zip") as bundle:
        files = {name.partition("/")[2]: bundle.read(name) for name in bundle.namelist()}
    exercises = files.pop(f"lessons/exercises/{room.name}.ipynb").decode()
    assert "YOUR CODE HERE" in exercises and "solutions" not in exercises
    for_colab = ["01.ipynb", f"exercises/{room.name}.ipynb", "course_utils-1-py2.py3-none-any.whl"]
    assert set(files) == {*PUBLIC, *(f"colab/{name}" for name in for_colab)}
    assert "entry-points" not in tomllib.loads(files["pyproject.toml"].decode())["project"]
    assert "  docs/my-notes.md" in capsys.readouterr().out


def test_a_picture_in_a_model_answer_stays_with_the_master(room):
    master = nbformat.read(room.master_path, 4)
    for cell, data in zip(master.cells[-2:], ["QUESTION", "SECRET"], strict=True):
        cell.source += "\n![](attachment:my%20image.png)"
        cell.attachments = {"my image.png": {"image/png": data}}
    nbformat.write(master, room.master_path)
    text = nbformat.writes(student_copy(room.master))
    assert "QUESTION" in text and "SECRET" not in text


def test_students_are_told_the_limits(room):
    assert "60 seconds of processor time" in room.handout.cells[-1].source


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_ignores_students_work_whatever_its_folder_is_called(tmp_path):
    work = ["submissions/ann.ipynb", "grading-monday/nbgrader/gradebook.db", "week 2/bo/a.ipynb"]
    work += ["ann.ipynb", "marks.csv", "lessons/grades-canvas.csv", "instructor/submissions.zip"]
    ours = ["instructor/course_grader/submissions.py", "lessons/01.ipynb", "data/README.md"]
    shutil.copy(masters.checkout() / ".gitignore", tmp_path)
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    said = subprocess.check_output(["git", "check-ignore", *work, *ours], cwd=tmp_path, text=True)
    assert said.splitlines() == work


def test_a_master_saved_over_a_lesson_stops_the_bundle(room, course, capsys):
    (course / "lessons" / "01.ipynb").write_bytes(room.master_path.read_bytes())
    assert run(room, "bundle", "--out", room.root / "course.zip") == 1
    assert "lessons/01.ipynb holds a solution" in capsys.readouterr().err
    assert not (room.root / "course.zip").exists()


def test_the_real_bundle_runs_by_itself(room):
    assert run(room, "bundle", "--out", room.root / "course.zip") == 0
    with zipfile.ZipFile(room.root / "course.zip") as bundle:
        bundle.extractall(room.root)
    folder = room.root / "rnn-text-course"
    assert "docs/teaching.md" not in (folder / "README.md").read_text(encoding="utf-8")
    for pattern in ("course_utils/**/*.*", "lessons/*.ipynb"):
        ours, theirs = (
            {path.relative_to(root) for path in root.glob(pattern) if ".pyc" not in path.name}
            for root in (masters.checkout(), folder)
        )
        assert ours == theirs, "link to it from README.md or lessons/start.md, or import it"
    assert (folder / ".python-version").is_file(), "the Makefile reads it"
    project = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))
    assert project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"] == ["course_utils"]
    assert "course_grader.cli" not in str(project["project"])
    program = (
        "import course_utils as cu, course_utils.cli; print(cu.__file__, cu.practice_titles());"
        "course_utils.cli.main(['--help'])"
    )
    # -S leaves out the editable install of this checkout, but not the libraries.
    environment = os.environ | {"PYTHONPATH": sysconfig.get_path("purelib"), "COURSE_MODE": "quick"}
    said = subprocess.check_output(
        [sys.executable, "-S", "-c", program], cwd=folder, env=environment, text=True
    )
    assert str(folder) in said and "JupyterLab" in said and "Formgrader" not in said
