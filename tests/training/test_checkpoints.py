import json
import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import course_utils as cu
from course_utils.files import atomic_path
from course_utils.training import checkpoints
from tests.training.tiny_models import VOCABULARY, batches, keras, loss_of, pytorch

FIXTURES = Path(__file__).parents[1] / "fixtures"


def save(path, model):
    return cu.save_checkpoint(path, model, vocabulary=VOCABULARY, settings={"hidden": 6})


def test_format_1_still_opens(build):
    saved = cu.load_checkpoint(FIXTURES / f"format1_{build.__name__}.safetensors")
    expected = json.loads((FIXTURES / "format1_losses.json").read_bytes())[build.__name__]
    assert (saved.vocabulary, saved.labels) == (VOCABULARY, ["no", "yes"])
    assert saved.preprocessing == {"tokens": "characters"}
    assert loss_of(saved.restore(build(9, **saved.settings)[0])) == pytest.approx(expected, 1e-3)


def test_format_2_still_opens():
    saved = cu.load_checkpoint(FIXTURES / "format2_pytorch.safetensors")
    assert (saved.training["steps"], saved.training["finished"]) == (25, True)
    restored = saved.restore(pytorch(9, **saved.settings)[0])
    assert loss_of(restored) == pytest.approx(saved.training["score"]["val_loss"], 1e-3)


@pytest.mark.parametrize("key", ["length", "max_length"])
def test_texts_are_encoded_as_in_training(key):
    vocabulary, recipe = cu.Vocabulary(["a", "b", "c"], True), {"tokens": "words", key: 2}
    saved = cu.Checkpoint("pytorch", vocabulary, {}, ["x"], recipe, {})
    assert [ids.tolist() for ids in saved.encode(["A b C", ""])] == [[2, 4], [1]]


@settings(max_examples=25)
@given(st.lists(st.text(), unique=True), st.booleans(), st.lists(st.text()), st.integers(1, 5))
def test_everything_round_trips(tmp_path_factory, tokens, reserved, labels, hidden):
    model, vocabulary = pytorch(0, hidden)[0], cu.Vocabulary(tokens, reserved)
    path = tmp_path_factory.mktemp("saved") / "model.safetensors"
    cu.save_checkpoint(
        path, model, vocabulary=vocabulary, settings={"hidden": hidden}, labels=labels
    )
    saved = cu.load_checkpoint(path)
    assert (saved.vocabulary.tokens, saved.labels) == (vocabulary.tokens, labels)
    assert loss_of(saved.restore(pytorch(1, **saved.settings)[0])) == loss_of(model)


def test_another_shape_is_refused_and_the_model_left_alone(build, tmp_path):
    saved = cu.load_checkpoint(save(tmp_path / "model", build(0)[0]))
    other = build(1, hidden=3)[0]
    before = loss_of(other)
    with pytest.raises(cu.InputError, match="Build it with {'hidden': 6}"):
        saved.restore(other)
    assert loss_of(other) == before


def test_the_other_framework_is_refused():
    with pytest.raises(cu.InputError, match="for pytorch, not keras"):
        cu.load_checkpoint(FIXTURES / "format1_pytorch.safetensors").restore(keras()[0])


@pytest.mark.parametrize("kept", [0, 20, -4])
def test_a_truncated_file_is_named(tmp_path, kept):
    path = save(tmp_path / "cut", pytorch()[0])
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(cu.InputError, match="cut is cut short"):
        cu.load_checkpoint(path)


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(checkpoints, "FORMAT", 99)
        path = save(tmp_path / "model", pytorch()[0])
    with pytest.raises(cu.InputError, match="format 99.*Update"):
        cu.load_checkpoint(path)


def die_half_way_through_saving(path):
    def write_half(file, content):
        with file.open("wb") as out:
            out.write(content[: len(content) // 2])
        os._exit(9)

    model = pytorch(1)[0]
    Path.write_bytes = write_half
    save(path, model)


def test_a_kill_during_a_save_leaves_the_last_checkpoint(tmp_path, monkeypatch):
    model = pytorch()[0]
    path = save(tmp_path / "lesson/earlier/model", model)
    kernel = multiprocessing.get_context("spawn").Process(
        target=die_half_way_through_saving, args=[path]
    )
    kernel.start()
    kernel.join()
    assert kernel.exitcode == 9
    assert loss_of(cu.load_checkpoint(path).restore(pytorch(2)[0])) == loss_of(model)

    monkeypatch.setenv("COURSE_RUNS_DIR", str(tmp_path))
    saver = cu.Run("lesson").saver("next", vocabulary=VOCABULARY, settings={})
    with atomic_path(path.with_name("being written")) as live:
        live.touch()
        assert len(list(path.parent.glob("*.partial"))) == 2
        cu.fit(*pytorch(), batches, None, steps=1, saver=saver)
        assert list(path.parent.glob("*.partial")) == [live]


def test_saves_at_the_same_time_leave_one_whole_model(tmp_path):
    def save_and_load(model):
        return cu.load_checkpoint(save(tmp_path / "model", model)).weights["output.bias"]

    models = [pytorch(seed, hidden=200)[0] for seed in (0, 1)]
    biases = [model.output.bias.detach().cpu().numpy() for model in models]
    with ThreadPoolExecutor(4) as pool:
        for loaded in pool.map(save_and_load, models * 15):
            assert any(np.array_equal(loaded, bias) for bias in biases)
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_an_unnamed_keras_weight_is_restored(tmp_path):
    cu.setup_tensorflow()
    from keras import Layer

    first, second = Layer(), Layer()
    first.add_weight(shape=(3,), initializer="ones")
    second.add_weight(shape=(3,), initializer="zeros")
    cu.load_checkpoint(save(tmp_path / "model.safetensors", first)).restore(second)
    assert second.get_weights()[0].tolist() == [1, 1, 1]
