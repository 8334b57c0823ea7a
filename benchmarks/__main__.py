"""Run the rows whose names hold any of the given words, each side in a new process."""

import multiprocessing
import os
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

from benchmarks import classifiers, language_models, loading, sampling, scores
from benchmarks.timing import timed
from maintenance.memory import peak_gigabytes
from maintenance.report import record

Side = Callable[[], float]  # does the work, and returns the seconds that count


def pair(baseline: Callable[..., float], course: Callable[..., float], *args: object) -> list[Side]:
    return [partial(baseline, *args), partial(course, *args)]


def both_ways(work: Callable[..., float], size: object) -> list[Side]:
    return [partial(work, plainly, size) for plainly in (True, False)]


# Each row is the baseline, if there is one, and then the course's way.
ROWS: dict[str, list[Side]] = {
    "Shakespeare to loss 1.88": [language_models.small_transformer, language_models.small_lstm],
    "Lesson 01 to loss 1.65": [language_models.classic_lstm, language_models.short_lstm],
    **{
        f"IMDB epoch, {cell}, {reviews:,} reviews": pair(
            classifiers.packed_epoch, classifiers.bucketed_epoch, cell, reviews
        )
        for cell in ("LSTM", "GRU")
        for reviews in (1_000, classifiers.ALL_REVIEWS)
    },
    "IMDB to accuracy 87%": [classifiers.packed_to_87, classifiers.lesson_to_87],
    **{
        f"Sampling, {way}, {length:,} characters": pair(
            sampling.eagerly, sampling.with_sampler, way, length
        )
        for way in sampling.WAYS
        for length in (200, 2_000)
    },
    **{
        f"Sampling, {way}, 100 texts at once": pair(sampling.one_by_one, sampling.at_once, way)
        for way in sampling.WAYS
    },
    "IMDB archive to ids, first time": [loading.imdb_plainly, loading.imdb],
    "IMDB archive to ids, again": [loading.imdb_plainly, partial(loading.again, loading.imdb)],
    "GloVe, first time": [loading.glove_plainly, loading.glove],
    "GloVe, again": [loading.glove_plainly, partial(loading.again, loading.glove)],
    **{f"Tokenise {kind}": both_ways(loading.tokenise, kind) for kind in ("speeches", "titles")},
    **{f"Read {n} MB of text": both_ways(loading.read_text, n) for n in (10, 100)},
    **{f"Read {n:,} rows of CSV": both_ways(loading.read_table, n) for n in (10**5, 10**6)},
    **{f"Read {n:,} vectors": both_ways(loading.read_vectors, n) for n in (10**5, 10**6)},
    "Start Python and import the package": [loading.import_package],
}
SCORES: dict[str, Callable[[], scores.Cells]] = {
    **{f"Shakespeare, best in {n} minutes": partial(scores.longer_run, n) for n in (5, 10)},
    "Genres, three seeds": partial(scores.three_seeds, "03_glove_genre_lstm"),
    "Reviews, three seeds": partial(scores.three_seeds, "05_imdb_bidirectional_pretrained"),
    **{
        f"Beside a busy process, lesson {stem[:2]}": partial(scores.beside_a_busy_process, stem)
        for stem in (*sampling.LESSONS.values(), "04_imdb_packed_lstm_gru")
    },
}


def main(words: list[str]) -> None:
    os.environ |= {"COURSE_MODE": "full", "MPLBACKEND": "agg", "PYTHONWARNINGS": "ignore"}
    names = [*ROWS, *SCORES]
    chosen = [name for name in names if any(word.lower() in name.lower() for word in words or [""])]
    if not chosen:
        sys.exit(f"No row's name holds any of {words}. The rows are: {'; '.join(names)}.")
    measured: dict[Side, dict[str, Any]] = {}
    for name in chosen:
        if name in SCORES:
            row = in_new_process(SCORES[name])
        else:
            sides = ROWS[name]
            measured |= {s: in_new_process(partial(timed, s)) for s in sides if s not in measured}
            row = dict(zip(("course", "baseline"), map(measured.get, sides[::-1]), strict=False))
        record("scores.json" if name in SCORES else "benchmarks.json", name, row)
        print(name, row, flush=True)


def in_new_process(work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    spawn = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1, spawn) as process:
        os.environ |= {"COURSE_CACHE_DIR": f"{scratch}/cache", "COURSE_RUNS_DIR": scratch}
        figures = process.submit(work).result()
        return figures | {"peak_gigabytes": process.submit(peak_gigabytes).result()}


if __name__ == "__main__":
    main(sys.argv[1:])
