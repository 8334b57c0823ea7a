"""`make site`: build site/ from the stored notebooks, the docs and the docstrings."""

import inspect
import shutil
import sys
import tempfile
from pathlib import Path

from sphinx.cmd.build import build_main

import course_utils
from maintenance.notebooks import ROOT

CONTENTS = {
    "Lessons": ["lessons/*"],
    "Exercises": ["lessons/exercises/*"],
    "Manual": ["docs/*", "data/README", "api", "CHANGELOG"],
}
API_SECTIONS = {
    "data": "Data sets",
    "readers": "Your own files",
    "text": "Tokens and batches",
    "baselines": "Baselines",
    "training": "Training and saved models",
    "display": "Plots and notices",
    "": "Sampling, scores and the rest",
}


def api_page() -> str:
    entries: dict[str, list[str]] = {package: [] for package in API_SECTIONS}
    for name, value in inspect.getmembers(course_utils):
        if callable(value):
            package = value.__module__.removeprefix("course_utils.").rpartition(".")[0]
            if isinstance(value, type):
                entries[package] += [f".. autoclass:: course_utils.{name}", "   :members:", ""]
            else:
                entries[package] += [f".. autofunction:: course_utils.{name}", ""]
    lines = ["API reference", "=" * 13, "", "Use these after ``import course_utils as cu``.", ""]
    for package, title in API_SECTIONS.items():
        lines += [title, "-" * len(title), "", *entries[package]]
    return "\n".join(lines)


def gather(source: Path) -> None:
    """Lay the pages out as they are in the repository, so that their links work in both."""
    for folder in ("lessons", "docs"):
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns(".*", "start.md")
        )
    (source / "data").mkdir()
    for page in ("data/README.md", "CHANGELOG.md"):
        shutil.copyfile(ROOT / page, source / page)
    index = (ROOT / "README.md").read_text(encoding="utf-8")
    for caption, pages in CONTENTS.items():
        index += "\n".join(["\n```{toctree}", ":hidden:", ":glob:", f":caption: {caption}", *pages])
        index += "\n```\n"
    (source / "index.md").write_text(index, encoding="utf-8")
    (source / "api.rst").write_text(api_page(), encoding="utf-8")


def build(source: Path, site: Path) -> int:
    """Turn the pages in `source` into `site`, and return non-zero if there was any warning."""
    options = ["--fail-on-warning", "--quiet", "--conf-dir", ROOT / "maintenance/sphinx"]
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch, "site")  # myst-nb leaves its own files beside it
        paths = ["--doctree-dir", Path(scratch, "doctrees"), source, built]
        failed = build_main([str(part) for part in [*options, *paths]])
        shutil.rmtree(site, ignore_errors=True)
        shutil.copytree(built, site)
    return failed


def main() -> int:
    with tempfile.TemporaryDirectory() as source:
        gather(Path(source))
        failed = build(Path(source), ROOT / "site")
    print("The site has warnings; see above." if failed else "Built site/index.html.")
    return failed


if __name__ == "__main__":
    sys.exit(main())
