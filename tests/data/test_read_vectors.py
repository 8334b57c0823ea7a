import gzip
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from course_utils.data.glove import load_glove
from course_utils.errors import InputError
from course_utils.readers import vectors as vector_reader
from course_utils.readers.vectors import read_vectors

WORDS = ["nan", '"', "\x85", "a b", "route 66", "1.5", "#", "\xa0", "好"]
CLEAN = "".join(f"{word} {row}.5 -1e-2\n" for row, word in enumerate(WORDS))
SAVED = {
    "glove": CLEAN,
    "word2vec": "9 2\n" + CLEAN,
    "fasttext": "9 2\n" + CLEAN.replace("\n", " \n"),
    "gzipped": gzip.compress(CLEAN.encode(), mtime=0),
    "windows": "\ufeff9 2\r\n" + CLEAN.replace("\n", "\r\n"),
    "tabs": CLEAN.replace(" -", "\t-"),
    "loose": "\n" + CLEAN.replace(" -", "   -").replace("\n", "\n \n"),
    "repeats": CLEAN + "nan 7 7",
}


@pytest.mark.parametrize("form", SAVED)
def test_every_token_is_kept(write, form):
    vectors = read_vectors(write("a.vec", SAVED[form]))
    assert vectors.words == WORDS
    assert vectors.matrix.dtype == np.float32
    np.testing.assert_allclose(vectors.matrix, [[row + 0.5, -0.01] for row in range(9)])


def test_vectors_behave_like_a_dictionary(write):
    vectors = read_vectors(write("a.vec", "a 1 2\nb 3 4\n"))
    assert "b" in vectors and "c" not in vectors and len(vectors) == 2
    assert vectors["b"].tolist() == [3, 4] and vectors.index == {"a": 0, "b": 1}
    assert vectors.name == "a.vec (2 words, 2 dimensions)"


def test_a_lesson_can_name_the_encoding_and_shows_what_it_read(write, capsys):
    assert load_glove(write("a.vec", "café 1 2\n".encode("cp1252")), "cp1252").words == ["café"]
    assert "(1 words, 2 dimensions): 'café'" in capsys.readouterr().out


@pytest.mark.parametrize("bad", ["w 0.1", "w", "w 0.1 0.2 0.3", "w 0.1 x", "w nan 0.1", "w 1e99 1"])
@pytest.mark.parametrize("number", [1, 2, 37, 51])
def test_a_bad_row_is_named_by_its_line(write, bad, number):
    lines = [f"w{row} 0.1 0.2" if row % 7 else "" for row in range(1, 51)]
    lines.insert(number - 1, bad)
    with pytest.raises(InputError, match=f"a.vec, line {number}: expected a word and 2"):
        read_vectors(write("a.vec", "\n".join(lines)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no word vectors"),
        ("word,x,y\na,1,2\n", "no word vectors"),
        ("10 2\n" + CLEAN, "promises 10 words, but 9"),
        (SAVED["gzipped"][:-5], "cut short"),
        (SAVED["gzipped"][:10] + b"\xff" * 40, "damaged"),
        (SAVED["gzipped"][:-8] + bytes(4) + SAVED["gzipped"][-4:], "damaged"),
        (b"1 50\na " + np.linspace(0.1, 1, 50, dtype="<f4").tobytes(), "binary word2vec"),
        (
            gzip.compress(b"1 50\na " + np.linspace(0.1, 1, 50, dtype="<f4").tobytes(), mtime=0),
            "word2vec",
        ),
        ("0.1 0.2 0.3\n-1 2e-3 4\n", "no words"),
        ("2 3\n0.1 0.2 0.3\n-1 2e-3 4\n", "line 2: expected a word"),
        ("é 1 2".encode("cp1252"), "VECTOR_ENCODING"),
        (b"PK\x03\x04", "zipped"),
        ("9000000 300\na 1\n", "limit"),
    ],
)
def test_a_file_that_is_not_whole_vectors_is_refused_and_not_cached(
    write, tmp_path, content, cause
):
    with pytest.raises(InputError, match=cause):
        read_vectors(write("a.vec", content))
    assert not (tmp_path / "cache").exists()


def test_the_cache_is_used_and_keyed_on_content_and_encoding(write, monkeypatch):
    file = write("a.vec", "é 1 2\n")
    stamp = file.stat()
    assert read_vectors(file).words == ["é"]
    assert read_vectors(file, "latin-1").words == ["Ã©"]
    write("a.vec", "é 3 4\n")
    os.utime(file, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert read_vectors(file)["é"].tolist() == [3, 4]
    monkeypatch.delattr(vector_reader, "_parse")
    assert read_vectors(file)["é"].tolist() == [3, 4]


def test_a_damaged_or_unwritable_cache_changes_nothing(write, tmp_path, monkeypatch):
    file = write("a.vec", "a 1 2\n")
    read_vectors(file)
    [entry] = (tmp_path / "cache").rglob("*.npz")
    whole = entry.read_bytes()
    for damaged in (whole[:100], whole.replace(np.float32([1, 2]).tobytes(), bytes(8))):
        entry.write_bytes(damaged)
        assert read_vectors(file)["a"].tolist() == [1, 2]
    monkeypatch.setenv("COURSE_CACHE_DIR", str(file / "folder"))
    assert read_vectors(file)["a"].tolist() == [1, 2]


def test_readers_that_fill_the_cache_at_once_agree(write, tmp_path):
    file = write("a.vec", "".join(f"w{row} {row} 1\n" for row in range(5000)))
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(read_vectors, [file] * 8))
    assert all(vectors.matrix[:, 0].tolist() == list(range(5000)) for vectors in results)
    assert len(list((tmp_path / "cache/parsed").iterdir())) == 1


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), max_examples=60)
@given(
    table=st.dictionaries(
        st.text(st.characters(codec="utf-8", min_codepoint=33)).map("w{}".format),
        st.tuples(*[st.floats(width=32, allow_nan=False, allow_infinity=False)] * 3),
        min_size=1,
    ),
    count_line=st.booleans(),
)
def test_any_vectors_come_back_as_written(write, table, count_line):
    lines = [f"{len(table)} 3"] * count_line
    lines += [" ".join([word, *map(repr, row)]) for word, row in table.items()]
    vectors = read_vectors(write("a.vec", "\n".join(lines)))
    assert vectors.words == list(table)
    assert list(map(tuple, vectors.matrix.tolist())) == list(table.values())


def test_an_endless_line_is_refused_before_it_is_unpacked(write):
    two_gigabytes = gzip.compress(b"0 " * 500_000) * 2000
    with pytest.raises(InputError, match="line 1, is past the limit"):
        read_vectors(write("a.vec.gz", two_gigabytes))
