"""The command behind each saved model's use.py."""

import argparse
import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from course_utils.errors import InputError, require_choice
from course_utils.files import atomic_path
from course_utils.readers.plain_text import read_text
from course_utils.readers.tables import TABLE_ENDINGS, WRITERS, read_table, write_table
from course_utils.training.checkpoints import describe_training
from course_utils.training.saved_model import SavedModel

# Only two such parts of a table are held as tokens at any time.
ROWS_AT_ONCE, CHARACTERS_AT_ONCE = 20_000, 2_000_000


def label_table(
    saved: SavedModel, source: Path, out: Path, column: str | int, encoding: str
) -> None:
    """Write the table at `source` to `out`, with a prediction and its probability in each row."""
    require_choice("The ending of --out", out.suffix.lower(), WRITERS)
    _refuse_to_overwrite("table", source, out)
    table, position = read_table(source, column, encoding)
    texts = table.iloc[:, position]
    predictions, probabilities = np.empty(len(table), object), np.empty(len(table))
    chunks = list(_chunks(texts))
    answers = saved.label_in_parts(texts.iloc[rows] for rows in chunks)
    with tqdm(total=len(table), unit=" texts") as bar:
        for rows, answer in zip(chunks, answers, strict=True):
            predictions[rows] = answer["prediction"]
            probabilities[rows] = answer["probability"].round(4)
            bar.update(rows.stop - rows.start)
    added = {"prediction": predictions, "probability": probabilities}
    while taken := set(added) & set(table.columns):
        print(f"The table has {' and '.join(sorted(taken))}; adding new_….", file=sys.stderr)
        added = {f"new_{name}": values for name, values in added.items()}
    write_table(table.assign(**added), out)
    print(f"Wrote {len(table):,} rows to {out}.")


def tag_text(saved: SavedModel, given: str, out: Path | None, encoding: str) -> None:
    """Tag the text `given`, or the file that it names: a token, a tab and a tag on each line.

    Each line of the text is read as one sentence, and a blank line follows its tokens.
    """
    source = Path(given)
    # A mistyped path is reported, not tagged.
    is_file = (os.access(given, os.F_OK) and source.is_file()) or re.fullmatch(
        r"\S+\.(txt|csv|tsv)", given
    )
    text = read_text(source, encoding) if is_file else given
    if not text.strip():
        raise InputError("There is nothing to tag. Give a sentence in quotes, or a file of text.")
    lines = pd.Series(text.split("\n"))
    tagged = (
        "".join(f"{token}\t{tag}\n" for token, tag in sentence) + "\n"
        for rows in _chunks(lines)
        for sentence in saved.tag(lines.iloc[rows])
        if sentence
    )
    if out is None:
        sys.stdout.writelines(tagged)
        return
    require_choice("The ending of --out", out.suffix.lower(), [".txt", ".tsv"])
    if is_file:
        _refuse_to_overwrite("text", source, out)
    with atomic_path(out) as partial, partial.open("w", encoding="utf-8") as file:
        file.writelines(tagged)
    print(f"Wrote the tags to {out}.")


def _refuse_to_overwrite(kind: str, source: Path, out: Path) -> None:
    if out.exists() and source.exists() and out.samefile(source):
        raise InputError(f"--out must not be the {kind} itself, {source}.")


def _chunks(texts: pd.Series) -> Iterator[slice]:
    ends, start = texts.str.len().cumsum().to_numpy(), 0
    while start < len(texts):
        fitting = int(ends.searchsorted(ends[start] + CHARACTERS_AT_ONCE, "right"))
        stop = min(fitting, start + ROWS_AT_ONCE)
        yield slice(start, stop)
        start = stop


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="use.py", description="Write, label or tag text with the model in this folder."
    )
    parser.add_argument("input", nargs="?", default="", help="a prompt, a text, or a file's path")
    writing = parser.add_argument_group("for a model that writes")
    writing.add_argument("--length", type=int, default=500, help="characters to add (500)")
    writing.add_argument("--temperature", type=float, default=0.8, help="0 is greedy (0.8)")
    writing.add_argument("--seed", type=int, help="fixes the draws")
    table = parser.add_argument_group("for labelling a table or tagging a file")
    table.add_argument(
        "--out",
        type=Path,
        help="the file to write: .csv, .tsv, .xlsx or .jsonl; for tags, .txt or .tsv",
    )
    table.add_argument(
        "--text-column",
        default="text",
        type=lambda column: int(column) if column.isdecimal() else column,
        help="the header of the texts (text) or, if there is no header, their column's number",
    )
    table.add_argument("--encoding", default="utf-8", help="how the file was saved (utf-8)")
    return parser


def main(folder: Path, arguments: list[str] | None = None) -> int:
    """Run the model in `folder` as the command line asks, and return the exit status."""
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # so that `> text.txt` loses no letter on Windows
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    gc.set_threshold(700, 10, 1000)  # imports and rows make many objects, and next to no garbage
    atexit.register(gc.freeze)  # nor need Python look for any as it exits
    sys.setswitchinterval(1e-4)  # or each of the model's operations waits 5 ms for the tokeniser
    try:
        saved = SavedModel(folder)
        print(describe_training(saved.checkpoint.training), file=sys.stderr)
        is_table = Path(options.input).suffix.lower() in TABLE_ENDINGS
        if saved.is_tagger and not (is_table and os.access(options.input, os.F_OK)):
            tag_text(saved, options.input, options.out, options.encoding)
        elif options.out:
            source = Path(options.input).expanduser()
            label_table(saved, source, options.out, options.text_column, options.encoding)
        elif not saved.checkpoint.labels:
            draws = {"temperature": options.temperature, "seed": options.seed}
            print(saved.write(options.input, options.length, **draws))
        elif not options.input or os.access(options.input, os.F_OK):
            raise InputError("Give a text in quotes, or a table and --out: new.csv --out out.csv")
        else:
            answer = saved.label([options.input]).iloc[0]
            print(f"{answer.prediction} ({answer.probability:.1%})")
    except (InputError, OSError) as error:
        print(f"use.py: {error}", file=sys.stderr)
        return 1
    return 0
