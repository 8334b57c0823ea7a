import bz2
import csv
import io
import json
import os
import subprocess
import sys
import unicodedata
import zipfile

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from course_utils.errors import InputError
from course_utils.readers import excel, plain_text, tables
from course_utils.readers.tables import read_labelled

ROWS = [["café, 好", "pos"], ["NA", "neg"], ["null", "pos"], ['a "б"\nc', "neg"]]
CLEAN = 'text,label\n"café, 好",pos\nNA,neg\nnull,pos\n"a ""б""\nc",neg\n'


def rows_of(path, **options):
    table = read_labelled(path, **options)
    assert list(table.columns) == ["text", "label"]
    return table.to_numpy().tolist()


def delimited(rows, **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()


def json_lines(rows, **options):
    return "".join(json.dumps({"text": t, "label": c}, **options) + "\n" for t, c in rows)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


SAVED = {
    "clean.csv": CLEAN,
    "semicolons.csv": "sep=;\n" + delimited([["text", "label"], *ROWS], delimiter=";"),
    "tabs.tsv": delimited([["text", "label"], *ROWS], delimiter="\t"),
    "windows.CSV": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "decomposed.csv": unicodedata.normalize("NFD", CLEAN),
    "headers.csv": CLEAN.replace("text,label", " Text,LABEL "),
    "title.csv": 'My "best, worst\n\n' + CLEAN,
    "blank rows.csv": CLEAN.replace("NA,neg\n", "\nNA,neg\n,\n  \n") + "\n\n",
    "comma after rows.csv": CLEAN.replace("pos\n", "pos,\n").replace("neg\n", "neg,\n"),
    "comma after header.csv": CLEAN.replace("label", "label,"),
    "index and order.csv": delimited([["", "label", "text"], *([0, c, t] for t, c in ROWS)]),
    "joined.csv": CLEAN.replace("null", "\ufefftext,label\nnull"),
    "spellings.csv": CLEAN.replace("null,pos", "null, Pos ").replace("NA,neg", "NA,NEG."),
    "lines.jsonl": json_lines(ROWS) + "\n",
    "list.json": json.dumps([{"Label": c, "text": t} for t, c in ROWS], indent=2),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_as_people_save_it_gives_the_clean_rows(write, name):
    assert rows_of(write(name, SAVED[name])) == ROWS


def test_excel_with_notes_a_title_and_blank_rows(tmp_path):
    table = [["My reviews"], [], [None, "Text", "label "], [], *([None, *row] for row in ROWS)]
    assert rows_of(workbook(tmp_path / "a.xlsx", notes=[["Read me"]], data=table)) == ROWS


def test_two_sheets_with_a_table_are_ambiguous(tmp_path):
    table = [["text", "label"], *ROWS]
    with pytest.raises(InputError, match="'May', 'June'"):
        read_labelled(workbook(tmp_path / "a.xlsx", May=table, June=table))


def test_a_folder_for_each_class(write, tmp_path):
    for number, (text, label) in enumerate(ROWS):
        write(f"set/{label}/{number}.txt", text + "\n")
    write("set/README.txt", "notes")
    write("set/pos/.DS_Store", b"\0\xff")
    write("set/.ipynb_checkpoints/0.txt", "litter")
    assert sorted(rows_of(tmp_path / "set")) == sorted(ROWS)
    with pytest.raises(InputError, match="a folder for each class"):
        read_labelled(tmp_path / "set/pos")
    write("set/pos/more/9.txt", "hidden away")
    with pytest.raises(InputError, match="more is a level too deep"):
        read_labelled(tmp_path / "set")


def test_labels_stay_as_typed(write, tmp_path):
    rows = [["a", "01"], ["b", "1"], ["nan", "None"]]
    assert rows_of(write("a.csv", delimited([["text", "label"], *rows]))) == rows
    numbers = [["text", "label"], ["a", "01"], ["b", 1], ["nan", "None"]]
    assert rows_of(workbook(tmp_path / "a.xlsx", data=numbers)) == rows
    assert rows_of(write("a.jsonl", json_lines(numbers[1:]))) == rows


def test_one_class_takes_its_commonest_spelling(write):
    file = write("a.csv", "text,label\na,Pos\nb,pos \nc,pos\nd,ｐｏｓ\ne,Neg\nf,Neg\ng,neg")
    assert set(read_labelled(file)["label"]) == {"pos", "Neg"}


def test_other_columns_and_encodings(write):
    file = write("a.txt", "Titre\tGenre\nété\ta\n\tb\n".encode("utf-16"))
    options = {"text_column": "titre", "label_column": "Genre", "encoding": "utf-16"}
    assert rows_of(file, **options) == [["été", "a"], ["", "b"]]


def test_quotes_are_ordinary_characters_in_a_raw_tsv(write):
    rows = [['"Great" fun', "a"], ['"unclosed', "b"], ["plain", "a"], ['5"', "b"]]
    assert rows_of(write("a.tsv", "text\tlabel\n" + "\n".join(map("\t".join, rows)))) == rows


def test_a_class_with_one_row_is_named(write, capsys):
    read_labelled(write("a.csv", CLEAN + "slip,poss\n"))
    assert "only one row: 'poss'." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "Reviews\nreview;stars\nfine, really;3\n", "holds 1: 'review', 2: 'stars'"),
        (
            "a.csv",
            "text,stars\nfine,3\n",
            "no column 'label'. Its first row holds 1: 'text', 2: 'stars'",
        ),
        ("a.csv", "text,label,Text\na,b,c\n", "two columns named 'text'"),
        ("a.csv", "text,label\na,x\nb,\n\nc\nd,y\n", "no label in row 3, 5"),
        ("a.csv", "text,label\na,x\nb,X\n", "only one class, 'x'"),
        ("a.csv", "text,label\n,x\n,y\n", "is empty. Is 'text'"),
        ("a.csv", "text,label\n", "no labelled rows"),
        ("a.csv", "", "is empty"),
        ("a.csv", "text,label\na,x\nwell, no,y\n", "row 3: there are more cells"),
        ("a.csv", 'text,label\na,x\n"b,y\nc,x\n', "row 3: a quote"),
        ("a.csv", "label,text,notes\npos,Slow, but good,\nneg,Dull,\n", "row 2: there are more"),
        ("a.csv", "text,label\n" + "a,b,x\nc,y\n" * 3, "row 2, 4, 6: .* than the 2 of row 1"),
        ("a.csv", 'Title\ntext,label\n"a\nb\nc",x\nwell, no,y\n', "row 4: there are more"),
        ("a.csv", 'text,label\n"a\nb\nc",x\n"d" e,y\n', "row 3: a quote"),
        ("a.csv", 'text,label\n"a\nb\nc",x\nd,\n', "no label in row 3"),
        ("a.csv", "text,label\nx,Slow\ny,Good\nx,Dull\n", "swapped"),
        ("a.csv.bz2", bz2.compress(CLEAN.encode()), "compressed"),
        ("a.json", json.dumps({"data": [{"text": "a", "label": "x"}]}), "'data' holds a list"),
        ("a.json", json.dumps({"v": 1, "data": [{"text": "a"}]}, indent=1), "'data' holds a list"),
        ("a.json", json.dumps({"text": {"0": "a"}, "label": {"0": "x"}}), "'text' holds a list"),
        ("a.csv", b"text,label\nit\x92s,x\n", "encoding="),
        ("a.xls", b"\xd0\xcf\x11\xe0", "old Word or Excel"),
        ("a.xlsx", CLEAN, "not an Excel workbook"),
        ("a.jsonl", json_lines(ROWS) + '{"text": "cu', "line 5, is not valid JSON"),
        ("a.jsonl", json_lines([*ROWS, ["a", None]]), "no label in row 5"),
        ("a.jsonl", json_lines([["a", ["x", "y"]]]), "row 1: .* is not one"),
        ("a.jsonl", json_lines([["\ud83d", "x"]]), "row 1: .* half"),
        ("a.jsonl", '{"body": "a", "label": "x"}', "holds 1: 'body', 2: 'label'"),
        ("a.jsonl", '"just text"', "row 1: expected an object"),
    ],
)
def test_a_fault_is_named(write, name, content, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_labelled(write(name, content))


def test_every_load_shows_its_rows_classes_and_first_example(write, capsys):
    read_labelled(write("a.csv", "text,label\nfirst,-1\nb,#N/A\nc,1\nd,1\ne,1\nf,-1\ng,#N/A\n"))
    printed, notices = capsys.readouterr()
    for fact in ("7 rows", "'first'", "3 classes: '1' (3), '-1' (2), '#N/A' (2)"):
        assert fact in printed
    assert not notices


@pytest.mark.parametrize(
    ("name", "content", "labels", "said"),
    [
        (
            "a.csv",
            "text,label\na,1\nb,1.0\nc,0\nd,0.0\ne,1\nf,0",
            "110010",
            "'1' = '1.0'; '0' = '0.0'",
        ),
        ("a.csv", "text,label\na,X\nb,x\nc,y\nd,x", "xxyx", "'x' = 'X'"),
        ("a.csv", "text,label\na,x\n,x\nc,y\n ,y", "xxyy", "2 of the 4 texts are empty (row 3, 5)"),
        ("a.jsonl", json_lines([["a", "x"], [None, "y"]]), "xy", "1 of the 2 texts are empty"),
        ("a.csv", "Reviews\ntext,label\na,x\nb,y", "xy", "above the table in a.csv: 'Reviews'"),
        ("a.csv", "text,label\na,x\ntext,label\nb,y", "xy", "header in a.csv: row 3"),
        ("a.csv", "text,label,note\na,x,\nb,y", "xy", "(3) have fewer cells"),
        ("a.csv", 'text,label\na,x\n"b,y\nc 5",y\n', "xy", "(3) have a cell of several lines"),
        ("a.csv", "label,text,,,\nx,a,,,\n" + "y,b, c,,\n" * 50, "x" + "y" * 50, "50 of the rows"),
    ],
    ids=range(9),
)
def test_what_is_merged_left_out_or_odd_gets_a_notice(write, capsys, name, content, labels, said):
    assert "".join(read_labelled(write(name, content))["label"]) == labels
    assert said in capsys.readouterr().err


def test_a_quoted_text_whose_lines_look_like_rows_is_one_row(write):
    file = write("a.csv", 'text,label\n"Pros: fast,good\nCons: none",good\nslow,bad\n')
    assert rows_of(file) == [["Pros: fast,good\nCons: none", "good"], ["slow", "bad"]]


def test_another_sheet_and_uncalculated_formulas_get_notices(tmp_path, capsys):
    table = [["text", "label"], *ROWS, ["=A2", "pos"]]
    assert len(rows_of(workbook(tmp_path / "a.xlsx", May=table, June=ROWS))) == 5
    shown = capsys.readouterr().err
    assert "left out 'June' (4 rows)" in shown and "1 of the 5 texts are empty" in shown


def test_folders_show_their_classes_and_what_was_passed_over(write, tmp_path, capsys):
    for name in ("pos/1", "pos/2", "unsup/3", ".NET/4", "README"):
        write(f"set/{name}.txt", name)
    read_labelled(tmp_path / "set")
    printed, shown = capsys.readouterr()
    assert "'pos' (2), 'unsup' (1)" in printed and "'.NET', 'README.txt'" in shown


def test_train_and_test_folders_are_not_taken_for_classes(write, tmp_path):
    for name in ("train/pos/1", "train/neg/2", "test/pos/3", "test/neg/4"):
        write(f"set/{name}.txt", name)
    with pytest.raises(InputError, match="test.neg is a level too deep"):
        read_labelled(tmp_path / "set")


def test_the_summary_survives_output_that_windows_redirects(write):
    program = "import sys, course_utils; course_utils.read_labelled(sys.argv[1])"
    command = [sys.executable, "-c", program, write("a.csv", CLEAN)]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert r"'café, \u597d'" in printed.decode("cp1252")


@pytest.mark.parametrize(
    ("content", "text", "label", "first_row"),
    [
        ('x\tWell, "no"\ny\t"Yes, yes\n', 2, 1, """1: 'x', 2: 'Well, "no"'"""),
        ('Well, "no"\tx\n"Yes, yes\ty\n', 1, 2, """1: 'Well, "no"', 2: 'x'"""),
        ('"x","A; b","Well, ""no"""\n"y","C","""Yes, yes"\n', 3, 1, "1: 'x', 2: 'A; b', 3:"),
        ('s\tx\t\tWell, "no"\ns\ty\t*\t"Yes, yes\n', 4, 2, "1: 's', 2: 'x', 3: '', 4:"),
    ],
    ids=["as SMS Spam", "as SST-2", "as AG News", "as CoLA"],
)
def test_with_no_header_the_first_row_is_shown_and_numbers_choose(
    write, content, text, label, first_row
):
    file = write("a.txt", content)
    with pytest.raises(InputError, match=f"first row holds {first_row}.*by number"):
        read_labelled(file)
    with pytest.raises(InputError, match="no column 0"):
        read_labelled(file, text, 0)
    rows = rows_of(file, text_column=text, label_column=label)
    assert rows == [['Well, "no"', "x"], ['"Yes, yes', "y"]]


def test_a_blank_cell_in_a_first_row_of_data_is_no_missing_header(write, capsys):
    file = write("a.csv", ",,\na,x,\nb,y,note\nc,x,\nd,y,\n")
    assert len(rows_of(file, text_column=1, label_column=2)) == 4
    assert not capsys.readouterr().err


def test_a_workbook_that_swells_is_refused_before_it_is_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr(excel, "MAX_UNPACKED_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2 * 10**6)
    with pytest.raises(InputError, match="Unpacked.* holds 2,000,000 bytes"):
        read_labelled(tmp_path / "a.xlsx")


def test_a_table_on_one_endless_line_is_refused(write):
    with pytest.raises(InputError, match="line 1, is past the limit"):
        read_labelled(write("a.csv", "text,label," + "a,b," * 3_000_000))


@pytest.mark.parametrize(("module", "unit"), [(tables, "rows"), (plain_text, "lines")])
def test_the_limits_on_size(write, monkeypatch, module, unit):
    monkeypatch.setattr(module, f"MAX_{unit.upper()}", 3)
    with pytest.raises(InputError, match=f"limit of 3 {unit}"):
        read_labelled(write("a.csv", CLEAN))


seeded = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
awkward_text = st.text(st.sampled_from(list('ab ,;|"\t\n\x85\u2028é好\\')), max_size=12)


@seeded
@given(
    texts=st.lists(awkward_text.map(str.strip), min_size=3, max_size=8),
    separator=st.sampled_from([",", ";", "\t", "|", None]),
    label_first=st.booleans(),
)
def test_any_texts_come_back_as_written(write, texts, separator, label_first):
    rows = [[text, "xy"[number % 2]] for number, text in enumerate(["first", *texts])]
    if separator is None:
        file = write("a.jsonl", json_lines(rows, ensure_ascii=False))
    else:
        table = [row[::-1] if label_first else row for row in [["text", "label"], *rows]]
        file = write("a.csv", delimited(table, delimiter=separator))
    assert rows_of(file) == rows


@seeded
@given(body=st.text('ab,\t"\n {}[]:', max_size=30), name=st.sampled_from(["a.csv", "a.jsonl"]))
def test_any_file_gives_labelled_rows_or_a_clear_error(write, body, name):
    start = CLEAN if name == "a.csv" else json_lines(ROWS)
    try:
        rows = rows_of(write(name, start + body))
    except InputError as error:
        assert name in str(error)
    else:
        assert rows[:4] == ROWS and all(label for _, label in rows)
