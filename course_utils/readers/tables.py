"""Reading and writing a learner's table: the rules that hold whatever its format."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path

import pandas as pd

from course_utils.display.notices import notice
from course_utils.errors import InputError
from course_utils.files import atomic_path
from course_utils.readers import delimited, excel, folders, json_lines
from course_utils.readers.headers import Column, Table, folded
from course_utils.readers.plain_text import FilePath, existing_file, normalised, reading, some

MAX_ROWS = 5_000_000
WRITERS: dict[str, Callable[..., None]] = {
    ".csv": partial(delimited.write, separator=","),
    ".tsv": partial(delimited.write, separator="\t"),
    ".xlsx": excel.write,
    ".jsonl": json_lines.write,
}
EXCEL_ENDINGS, JSON_ENDINGS = (".xlsx", ".xlsm"), (".jsonl", ".ndjson", ".json")
TABLE_ENDINGS = {*WRITERS, *EXCEL_ENDINGS, *JSON_ENDINGS}


def read_labelled(
    path: FilePath,
    text_column: Column = "text",
    label_column: Column = "label",
    encoding: str = "utf-8",
) -> pd.DataFrame:
    """Read texts and their classes, as lessons 03 to 05 do with ``OWN_FILE``, and print a summary.

    Cells are kept as typed (``NA`` and ``01`` are text), less the spaces around them. The
    separator, the letter case of headers, title rows and blank rows make no difference. Labels
    such as ``Pos`` and ``pos``, or ``1`` and ``1.0``, are one class, under the commonest spelling.
    A notice names whatever is merged or left out.

    Args:
        path: A CSV, TSV, Excel (``.xlsx``) or JSON Lines file, or a folder that holds a folder
            of text files for each class. At most 1 GB and 5 million rows.
        text_column: The header of the texts or, in a file with none, their column's number from 1.
        label_column: The same for the classes.
        encoding: How the file was saved. It is never guessed.

    Returns:
        A DataFrame with the string columns ``text`` and ``label``, in the file's order.

    Raises:
        InputError: The file cannot be read, a column is missing, a row is broken or has no label,
            or there is only one class. The message names the columns, the rows or the class.
    """
    source = Path(path).expanduser()
    header, (text_at, label_at), rows = _parse(source, [text_column, label_column], encoding)
    if text_at == label_at:
        raise InputError(f"The text column and the label column are both {text_column!r}.")
    needed, label_header = max(text_at, label_at) + 1, folded(header[label_at])

    texts, labels, unlabelled, empty, headers = [], [], [], [], []
    for number, cells in rows:
        if len(cells) < needed:
            cells = cells + [""] * needed
        text, label = cells[text_at].strip(), cells[label_at].strip()
        if not label:
            unlabelled += [number] if text else []
        elif label_header in label.casefold() and folded(text) == folded(header[text_at]):
            headers.append(number)
        else:
            texts.append(normalised(text))
            labels.append(label)
            if not text:
                empty.append(number)
            if len(texts) > MAX_ROWS:
                raise InputError(f"{source} has more than the limit of {MAX_ROWS:,} rows.")

    if unlabelled:
        raise InputError(
            f"{source} has no label in row {some(unlabelled, 100)}. Fill in {label_column!r} "
            "there, or delete the row."
        )
    if not texts:
        raise InputError(f"{source} has no labelled rows; a model needs 100 or more to learn much.")
    why_empty = "A formula that was never calculated, a merged cell and null all read as empty."
    if len(empty) == len(texts):
        raise InputError(
            f"Every text in {source} is empty. Is {text_column!r} the right column? {why_empty}"
        )
    labels = _classes(labels, len(set(texts)), source)
    if headers:
        notice(f"Left out the repeats of the header in {source.name}: row {some(headers)}.")
    if empty:
        notice(
            f"In {source.name}, {len(empty):,} of the {len(texts):,} texts are empty (row "
            f"{some(empty)}). They are kept, but teach a model nothing. {why_empty}"
        )
    sizes = Counter(labels).most_common()
    counts = ", ".join(f"{label!r:.60} ({size:,})" for label, size in sizes[:100])
    print(f"Read {len(texts):,} rows from {source.name}. The first, of class {labels[0]!r:.60}:")
    print(f"  {texts[0]!r:.200}\n{len(sizes):,} classes: {counts}{', …' * (len(sizes) > 100)}")
    return pd.DataFrame({"text": texts, "label": labels})


def read_table(
    path: FilePath, text_column: Column = "text", encoding: str = "utf-8"
) -> tuple[pd.DataFrame, int]:
    """Read the whole of a table that needs no labels, as the ``use.py`` of lessons 03 to 05 does.

    Every row and column is kept, in order, as the strings that were typed. A formula gives its
    value, or its own text if it was never calculated. An empty line is a row only in a table of
    one column, where it is a blank text.

    Args:
        path: Whatever :func:`read_labelled` takes. A folder gives ``file`` and ``text`` columns.
        text_column: The header of the texts or, in a file with none, their column's number from 1.
        encoding: How the file was saved. It is never guessed.

    Returns:
        The table, and the position of its texts for ``iloc``, since headers may repeat.

    Raises:
        InputError: The file cannot be read, the column is missing, or a row is broken.
    """
    source = Path(path).expanduser()
    header, [text_at], numbered = _parse(source, [text_column], encoding, as_typed=True)
    rows = [cells for _, cells in numbered if cells or len(header) == 1]
    while rows and not rows[-1]:
        rows.pop()
    width = max(map(len, [header, *rows]))
    for cells in [header, *rows]:
        cells += [""] * (width - len(cells))
    first = f" The first text:\n  {rows[0][text_at]!r:.200}" if rows else ""
    print(f"Read {len(rows):,} rows from {source.name}.{first}")
    return pd.DataFrame(rows, columns=header, dtype=object), text_at


def write_table(frame: pd.DataFrame, path: FilePath) -> None:
    """Write a table whole or not at all, as the ``use.py`` of lessons 03 to 05 does.

    In CSV and TSV, a text that a spreadsheet would take for a formula gets a ``'`` before it.
    Excel and JSON Lines files mark their texts as such, and so hold them unchanged.

    Args:
        frame: The table. Its index is not written.
        path: A name that ends in ``.csv``, ``.tsv``, ``.xlsx`` or ``.jsonl``.

    Raises:
        InputError: The name ends otherwise, the file cannot be written, or Excel cannot hold it.
    """
    file = Path(path).expanduser()
    if not (write := WRITERS.get(file.suffix.lower())):
        raise InputError(f"{file} cannot be written: its name must end in {', '.join(WRITERS)}.")
    rows = chain([frame.columns], frame.itertuples(index=False, name=None))
    try:
        with atomic_path(file) as unfinished:
            write(([None if pd.isna(c) is True else c for c in row] for row in rows), unfinished)
    except OSError as error:
        raise InputError(
            f"{file} cannot be written: {error.strerror}. If a spreadsheet has it open, close it."
        ) from None


def _parse(source: Path, wanted: list[Column], encoding: str, as_typed: bool = False) -> Table:
    """Parse any format. With `as_typed`, keep leading spaces and uncalculated formulas."""
    with reading(source):
        if source.is_dir():
            return folders.read(source, encoding, by_class=len(wanted) > 1)
        suffix = existing_file(source).suffix.lower()
        if suffix in EXCEL_ENDINGS:
            return excel.read(source, wanted, as_typed)
        if suffix in JSON_ENDINGS:
            return json_lines.read(source, wanted, encoding)
        return delimited.read(source, wanted, encoding, as_typed)


def _classes(labels: list[str], different_texts: int, source: Path) -> list[str]:
    """Return each row's class, once it is clear that the labels are classes."""
    counts = Counter(labels)
    spellings = defaultdict(list)
    for label in sorted(counts, key=lambda label: (counts[label], label), reverse=True):
        spellings[re.sub(r"^([-+]?\d+)\.0+$", r"\1", folded(label))].append(label)
    if len(spellings) == 1:
        raise InputError(f"{source} has only one class, {some(counts)}; a classifier needs two.")
    if len(spellings) > different_texts:
        raise InputError(
            f"{source} has {len(spellings):,} different labels, such as {labels[0]!r:.60}, but "
            f"only {different_texts:,} different texts. Are the text and label columns swapped?"
        )
    groups = list(spellings.values())
    if merged := [" = ".join(f"{label!r:.60}" for label in g) for g in groups if len(g) > 1]:
        notice(
            f"In {source.name}, {len(merged):,} of the classes are spelt in several ways, and take "
            f"the first: {'; '.join(merged[:100])}. If they are different classes, rename one."
        )
    if single := [group[0] for group in groups if sum(counts[label] for label in group) == 1]:
        notice(
            f"In {source.name}, these classes have only one row: {some(single)}. Such a class can "
            "be neither learnt nor scored. If it is a typing slip, correct it."
        )
    name = {label: normalised(" ".join(group[0].split())) for group in groups for label in group}
    return [name[label] for label in labels]
