"""The zip that students get: the install files, and whatever the course's own files refer to."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

import nbformat

from course_grader.colab import build_wheel, colab_edition
from course_grader.handout import student_copy
from course_grader.masters import Master
from course_utils.errors import InputError
from course_utils.files import atomic_path

FOLDER = "rnn-text-course"
STARTS = ["README.md", "Makefile", "pyproject.toml", "constraints.txt", "environment.yml"]
STARTS += ["LICENSE", "LICENSE.md", "LICENSE.txt", "data/README.md", "lessons/start.md"]
STARTS += [".python-version", "check_machine.py", "docs/colab.md"]
PUBLIC_FOLDERS = ["course_utils", "docs", "lessons"]
LEFT_OUT = ["docs/teaching.md", "docs/maintaining.md"]
EDITION = (
    "> This is the students' edition. `make lab` is all you need, or [Colab](docs/colab.md) and "
    "the `colab` folder. The tests, the grader and the solutions are not included.\n\n"
)
MASTER_MARKERS = (b"BEGIN SOLUTION", b"BEGIN HIDDEN TESTS")
LINK = re.compile(r"(?:\]\(|(?:src|href)=\")([^\s()#\":]+)[\s)#\"]")
MODULE = re.compile(r"\b(course_utils(?:\.\w+)*)(?: import (?:\(([^)]*)\)|(.*)))?")
QUOTED = re.compile(r"[\"/]([\w.-]+)(?=\")")
GRADERS_ENTRY_POINT = re.compile(rb'\[project\.entry-points\."course_utils\.commands"\]\s+.+\s*')


def write_bundle(
    root: Path, masters: list[Master], out: Path, address: str = ""
) -> tuple[int, list[str]]:
    """Zip the course at `root`, with fresh students' copies of `masters`, and its Colab edition.

    That installs the package from `address`, or else from the wheel that is beside it.

    Returns:
        The number of files, and the files beside the course's own that were left out.
    """
    files = {}
    for master in masters:
        notebook = student_copy(master, point_to_solutions=False)
        files[f"lessons/exercises/{master.path.name}"] = nbformat.writes(notebook).encode()
    files |= {name: (root / name).read_bytes() for name in STARTS if (root / name).is_file()}
    strays, unread = set(_public_files(root)) - set(files), list(files)
    while unread:
        referrer = unread.pop()
        for name in strays & set(_references(root, referrer, files[referrer], strays)):
            files[name] = (root / name).read_bytes()
            strays.remove(name)
            unread.append(name)

    project = files["pyproject.toml"].replace(b', "instructor/course_grader"', b"")
    files["pyproject.toml"] = GRADERS_ENTRY_POINT.sub(b"", project)
    files["README.md"] = _students_readme(files["README.md"].decode()).encode()
    for name, content in files.items():
        if any(marker in content for marker in MASTER_MARKERS):
            raise InputError(f"{name} holds a solution or a hidden test; no zip was written.")
    files |= _for_colab(files, address)
    with atomic_path(out) as partial, zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in sorted(files.items()):
            member = zipfile.ZipInfo.from_file(root / "pyproject.toml", f"{FOLDER}/{name}")
            bundle.writestr(member, content, zipfile.ZIP_DEFLATED)
    return len(files), sorted(strays)


def _for_colab(files: dict[str, bytes], address: str) -> dict[str, bytes]:
    wheel, content = build_wheel(files)
    edition = {f"colab/{wheel}": content}
    for path, content in files.items():
        if path.startswith("lessons/") and path.endswith(".ipynb"):
            name, notebook = path.removeprefix("lessons/"), nbformat.reads(content.decode(), 4)
            text = nbformat.writes(colab_edition(notebook, name, address))
            edition[f"colab/{name}"] = text.encode()
    return edition


def _public_files(root: Path) -> Iterator[str]:
    for path in (path for folder in PUBLIC_FOLDERS for path in (root / folder).rglob("*")):
        name = path.relative_to(root).as_posix()
        clutter = re.search(r"/\.|/__pycache__/|^lessons/exercises/.*_exercises\.ipynb$", name)
        if path.is_file() and not clutter and name not in LEFT_OUT:
            yield name


def _references(root: Path, name: str, content: bytes, candidates: set[str]) -> Iterator[str]:
    """Yield what a file may refer to: by a link, as a module, or as the package's own data."""
    text = content.decode(errors="replace")
    if name.endswith(".ipynb"):
        text = "\n".join(cell.source for cell in nbformat.reads(text, as_version=4).cells)
    elif name.endswith(".pyi"):
        text = text.replace("from .", "from course_utils.")
    for link in LINK.findall(text):
        yield posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link)))
    for module, *imported in MODULE.findall(text):
        for member in ["", *re.findall(r"\w+", " ".join(imported))]:
            path = PurePosixPath(*module.split("."), member)
            for part in (path, *path.parents):
                yield from (f"{part}.py", f"{part}/__init__.py", f"{part}/__init__.pyi")
    if name.startswith("course_utils/"):
        quoted = set(QUOTED.findall(text))
        for path in (
            PurePosixPath(each) for each in candidates if each.startswith("course_utils/")
        ):
            is_data_folder = not (root / path.parent / "__init__.py").exists()
            if path.name in quoted or (is_data_folder and path.parent.name in quoted):
                yield str(path)


def _students_readme(readme: str) -> str:
    """Say what this edition is, and drop the table rows that link to pages left out of it."""
    return EDITION + "".join(
        line
        for line in readme.splitlines(keepends=True)
        if not (line.startswith("|") and any(page in line for page in LEFT_OUT))
    )
