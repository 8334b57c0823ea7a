import bz2
import gzip
import itertools
import lzma
import string
import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from course_utils.data import corpus
from course_utils.data.corpus import load_text
from course_utils.errors import InputError
from course_utils.readers.plain_text import MAX_BYTES, read_text


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), max_examples=60)
@given(
    lines=st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff"))),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    form=st.sampled_from(["NFC", "NFD"]),
    codec=st.sampled_from([("utf-8", "utf-8"), ("utf-8-sig", "utf-8"), ("utf-16", "utf-16")]),
)
def test_how_a_text_was_saved_makes_no_difference(write, lines, line_end, form, codec):
    lines = ["Café 你好 мир", *lines]
    saved = unicodedata.normalize(form, line_end.join(lines)).encode(codec[0])
    clean = unicodedata.normalize("NFC", "\n".join(lines))
    assert read_text(write("a.txt", saved), codec[1]) == clean


@pytest.mark.parametrize(
    ("content", "encoding", "cause"),
    [
        (b"it\x92s", "utf-8", "0x92.*encoding="),
        ("words".encode("utf-16"), "utf-8", 'encoding="utf-16"'),
        ("words".encode("utf-16-le"), "utf-8", "UTF-16.*encoding="),
        ("words".encode("utf-16"), "cp1252", "UTF-16.*encoding="),
        (b"words!", "utf-16", "not utf-16.*encoding="),
        (b"%PDF-1.7 words", "utf-8", "PDF"),
        (b"PK\x03\x04 words", "latin-1", "Word"),
        (b"\xd0\xcf\x11\xe0 words", "latin-1", "Word"),
        (bz2.compress(b"words"), "latin-1", "compressed"),
        (lzma.compress(b"words"), "utf-8", "compressed"),
        (gzip.compress(b"words", mtime=0), "utf-8", "compressed"),
        (b"{\\rtf1 words}", "utf-8", "RTF"),
    ],
)
def test_what_is_not_text_in_that_encoding_is_refused_by_name(write, content, encoding, cause):
    with pytest.raises(InputError, match=f"mine.txt.*{cause}"):
        read_text(write("mine.txt", content), encoding)


def test_a_named_encoding_is_used(write):
    assert read_text(write("a.txt", b"it\x92s"), "cp1252") == "it’s"
    with pytest.raises(InputError, match="'utf-9' is not an encoding"):
        read_text(write("a.txt", "a"), "utf-9")


def test_a_wrong_path_says_where_it_looked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError) as error:
        read_text("absent.txt")
    assert str(tmp_path / "absent.txt") in str(error.value)
    with pytest.raises(InputError, match="is a folder"):
        read_text(tmp_path)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as sparse:
        sparse.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit is 1 GB"):
        read_text(tmp_path / "huge.txt")


@pytest.mark.parametrize("text", ["", "ab" * 100, "\n" * 9000], ids=["empty", "short", "blank"])
def test_too_little_text_is_an_error_that_gives_the_size_needed(write, text):
    with pytest.raises(InputError, match="at least 5,000"):
        load_text(write("a.txt", text))


def test_twenty_kilobytes_of_chinese_will_do_even_in_quick_mode(write, quick):
    text = "春眠不觉晓。" * 1100
    loaded = load_text(write("poem.txt", text))
    assert loaded.own and not loaded.stand_in and loaded.name == "poem.txt (6,600 characters)"
    assert loaded.text == text and (len(loaded.train), len(loaded.validation)) == (5940, 660)


def test_a_long_text_is_cut_with_a_notice_unless_all_is_wanted(write, monkeypatch, capsys):
    monkeypatch.setattr(corpus, "USUAL_CHARACTERS", 6000)
    file = write("a.txt", "abc" * 4000)
    assert len(load_text(file, use_all=True).text) == 12_000
    assert not capsys.readouterr().err
    assert len(load_text(file).text) == 6000
    shown = capsys.readouterr().err
    assert "6,000 of the 12,000" in shown and "USE_ALL = True" in shown


def test_a_windows_path_whose_backslashes_were_eaten_is_explained():
    with pytest.raises(InputError, match="backslash.*Put r before"):
        load_text("C:\texts\new.txt")


BOOK = "It was a dark night, and the rain fell.\n" * 200
HEADER = "The Project Gutenberg eBook of Rain\n\nTerms.\n\n"
START = "*** START OF THE PROJECT GUTENBERG EBOOK RAIN ***\n\n"
END = "\n*** END OF THE PROJECT GUTENBERG EBOOK RAIN ***\n" + "Terms of the licence.\n" * 900
OLD_START = "***START OF THIS PROJECT GUTENBERG EBOOK A TITLE OF\nTWO LINES***\n"
OLD_END = "End of Project Gutenberg's Rain, by A. Writer\n" + END


@pytest.mark.parametrize(
    ("saved", "kept"),
    [
        (HEADER + START + BOOK + END, BOOK),
        (HEADER + OLD_START + BOOK + OLD_END, BOOK),
        (HEADER + START + BOOK, BOOK),
        (BOOK + END, BOOK),
        ((HEADER + START + BOOK + END) * 2, f"{BOOK}\n{BOOK}"),
    ],
    ids=["new", "old", "no end", "no start", "two books"],
)
def test_project_gutenberg_loses_its_header_and_licence(write, capsys, saved, kept):
    assert load_text(write("a.txt", saved.replace("\n", "\r\n"))).text == kept
    printed, shown = capsys.readouterr()
    assert f"{len(saved) - len(kept):,} of the {len(saved):,}" in shown
    assert f"{len(kept):,} characters" in printed and "It was a dark night" in printed


def test_another_work_joined_to_a_gutenberg_book_is_kept(write):
    diary = "Dear diary, it rained.\n" * 3000
    assert diary in load_text(write("a.txt", HEADER + START + BOOK + END + diary)).text


@pytest.mark.parametrize("step", [1, 13])
def test_validation_takes_whole_lines_from_all_through_a_sorted_list(write, step):
    names = list(map("".join, itertools.product(string.ascii_lowercase, repeat=3)))[::step]
    loaded = load_text(write("names.txt", "\n".join(names)))
    held_out = loaded.validation.split()
    assert sorted(loaded.train.split() + held_out) == names
    assert len(held_out) / len(names) == pytest.approx(0.1, abs=0.01)
    initials = {name[0] for name in held_out}
    assert len(initials) >= 10 and min(initials) <= "b" and max(initials) >= "y"
