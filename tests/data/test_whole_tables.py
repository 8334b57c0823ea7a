"""`read_table` and `write_table`, which keep every cell."""

import csv
import datetime
import json
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from course_utils.errors import InputError
from course_utils.readers.tables import WRITERS, read_table, write_table


def cells(path, **options):
    frame, text_at = read_table(path, **options)
    return [list(frame.columns), *frame.to_numpy().tolist()], text_at


@pytest.mark.parametrize("separator", ",;|\t")
def test_every_row_and_column_is_kept_as_typed(write, separator):
    rows = [
        ["", "id", "Text", "id"],
        ["0", "007", " a ", "NA"],
        ["", "", "", ""],
        ["2", "1.50", "", "=1+1"],
    ]
    file = write("a.csv", "".join(separator.join(row) + "\r\n" for row in rows) + "\r\n")
    assert cells(file) == (rows, 2)


def test_one_column_has_no_separator_and_its_empty_lines_are_texts(write):
    file = write("a.csv", 'text\nslow, but good\n\n"a ""b""\nc"\nyes, and; no\n""\n\n')
    texts = ["text", "slow, but good", "", 'a "b"\nc', "yes, and; no", ""]
    assert cells(file) == ([[text] for text in texts], 0)


def test_a_list_with_no_header_is_read_by_number(write):
    file = write("a.txt", "well, no\nfine\ngood\n")
    assert cells(file, text_column=1) == ([["column 1"], ["well, no"], ["fine"], ["good"]], 0)


def test_a_broken_row_is_refused_as_with_labels(write):
    with pytest.raises(InputError, match="row 3: there are more cells"):
        read_table(write("a.csv", "id,text\n1,fine\n2,well, no\n"))


def test_a_folder_gives_files_and_texts(write, tmp_path):
    for name in ("b.txt", "a.txt", "more/c.txt", ".hidden"):
        write(f"set/{name}", name[0])
    rows = [["file", "text"], ["a.txt", "a"], ["b.txt", "b"], ["more/c.txt", "m"]]
    assert cells(tmp_path / "set") == (rows, 1)


def test_a_formula_gives_its_value_or_else_its_own_text(tmp_path):
    book = openpyxl.Workbook()
    for row in [["text", "n"], ["=1+1", datetime.date(2020, 1, 2), "aside"], [], ["=2+2", "=3+3"]]:
        book.active.append(row)
    book.save(tmp_path / "new.xlsx")
    rows = [["text", "n", ""], ["=1+1", "2020-01-02", "aside"], ["", "", ""], ["=2+2", "=3+3", ""]]
    assert cells(tmp_path / "new.xlsx") == (rows, 0)

    with zipfile.ZipFile(tmp_path / "new.xlsx") as new:
        parts = {name: new.read(name) for name in new.namelist()}
    with zipfile.ZipFile(tmp_path / "calculated.xlsx", "w") as calculated:
        for name, xml in parts.items():
            xml = xml.replace(b"2+2</f>", b"2+2</f><v>4</v>").replace(b'"B4"', b'"B4" t="str"')
            calculated.writestr(name, xml)
    assert cells(tmp_path / "calculated.xlsx")[0][-1] == ["4", "", ""]


def test_json_keeps_its_numbers_lists_and_late_keys(write, tmp_path):
    records = [{"id": 1, "text": "a", "tags": ["x", 2]}, {"id": "2", "ok": True}]
    frame, _ = read_table(write("a.json", json.dumps(records, indent=1)))
    assert frame.to_numpy().tolist() == [["1", "a", '["x", 2]', ""], ["2", "", "", "true"]]
    write_table(frame.assign(p=[0.5, None]), tmp_path / "out.jsonl")
    assert list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())) == [
        records[0] | {"ok": "", "p": 0.5},
        records[1] | {"text": "", "tags": "", "p": None},
    ]


FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "-1\n=2"]
HARMLESS = ["-3.5", "+44", "-1e-5", "-", "007", "1.50", "12345678901234567890", "a=b", "好", "#N/A"]


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.TSV", "\t")])
def test_csv_holds_no_live_formula_and_mangles_no_number(tmp_path, name, separator):
    write_table(pd.DataFrame({"=h": FORMULAS + HARMLESS, "p": -0.25}), tmp_path / name)
    with (tmp_path / name).open(encoding="utf-8", newline="") as stream:
        header, *rows = csv.reader(stream, delimiter=separator)
    assert header == ["\ufeff'=h", "p"]
    assert rows == [[text, "-0.25"] for text in [f"'{f}" for f in FORMULAS] + HARMLESS]


def test_excel_holds_texts_as_texts_and_numbers_as_numbers(tmp_path):
    write_table(pd.DataFrame({"text": FORMULAS + HARMLESS}), tmp_path / "a.xlsx")
    column = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"][1:]
    assert [cell.value for cell in column] == [*FORMULAS, -3.5, *HARMLESS[1:]]
    assert {cell.data_type for cell in column} == {"s", "n"}


@pytest.mark.parametrize("suffix", WRITERS)
@settings(suppress_health_check=list(HealthCheck), max_examples=25)
@given(st.lists(st.lists(st.sampled_from([*'a1.0 ,;"\t\n\r\x0b好', "_x0041_"])).map("".join)))
def test_what_is_written_reads_back(tmp_path, suffix, texts):
    rows = [["id", "text"], *([str(number), text] for number, text in enumerate(["a", *texts]))]
    write_table(pd.DataFrame(rows[1:], columns=rows[0]), tmp_path / f"a{suffix}")
    assert cells(tmp_path / f"a{suffix}") == (rows, 1)


def test_repeated_headers_lose_nothing_in_json(tmp_path):
    write_table(pd.DataFrame([["1", "2"]], columns=["a", "a"]), tmp_path / "a.jsonl")
    assert json.loads((tmp_path / "a.jsonl").read_text()) == {"a": "1", "a_": "2"}


@pytest.mark.parametrize(("name", "cause"), [("a.xlsx", "Row 3 does not fit"), ("a.doc", ".csv")])
def test_a_failed_write_leaves_the_old_file(write, name, cause):
    file = write(f"out/{name}", "old")
    with pytest.raises(InputError, match=cause):
        write_table(pd.DataFrame({"text": ["short", "x" * 40_000]}), file)
    assert [each.read_text() for each in file.parent.iterdir()] == ["old"]


@pytest.mark.parametrize("suffix", WRITERS)
def test_writing_needs_little_memory(tmp_path, suffix):
    frame = pd.DataFrame({"text": [f"{number} " + "x" * 10_000 for number in range(500)]})
    tracemalloc.start()
    write_table(frame, tmp_path / f"a{suffix}")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2_000_000
