import inspect
import subprocess
import sys

from maintenance.notebooks import read_lesson, tagged
from tests.lessons.checks import QUICK_KNESER_NEY, LessonChecks

STEM = "06_inside_the_cell"


class TestLesson(LessonChecks):
    stem = STEM
    metric = "val_loss"
    bounds = {"quick": (1.3, 2.25), "full": (1.4, 1.465)}
    baseline_bounds = {"quick": QUICK_KNESER_NEY, "full": (1.49, 1.505)}
    changed_setting = ("HIDDEN_SIZE", 24, "hidden_size")

    @staticmethod
    def after_restart(cu, np, torch, CharLSTM, saved):
        checkpoint, vocabulary = saved.checkpoint, saved.checkpoint.vocabulary
        held_out = vocabulary.encode(cu.load_text().validation[:2000])
        predict = cu.predictor(saved.model)
        assert cu.score_language_model(predict, held_out)["loss"] < 2.8
        assert len(cu.sample(predict, vocabulary, "The", 40, seed=0)) == 43

        # Weight dropout acts in training only, and leaves the weights whole.
        settings = checkpoint.settings | {"dropout": 0.0, "weight_dropout": 0.5}
        thinned = checkpoint.restore(CharLSTM(**settings))
        ids = held_out[None, :50]
        logits, _ = thinned.train()(torch.as_tensor(ids))
        logits.sum().backward()
        assert 0.45 < (thinned.lstm.weight_hh_l0.grad == 0).float().mean() < 0.55
        after, _ = cu.predictor(thinned)(ids, None)
        np.testing.assert_allclose(after, predict(ids, None)[0], atol=1e-4)


def compare_with_keras(source):
    """Runs in a process of its own, so that the two frameworks never meet."""
    import sys

    import numpy as np

    import course_utils as cu

    cu.setup_tensorflow(0)
    import keras

    lesson = {"np": np}
    exec(source, lesson)
    rng = np.random.default_rng(0)
    xs = rng.normal(size=(2, 7, 3)).astype("float32")

    def to_r_z_n(weight):
        z, r, n = np.split(weight, 3, axis=-1)
        return np.concatenate([r, z, n], axis=-1)

    for kind, cell in [("SimpleRNN", "rnn_cell"), ("GRU", "gru_cell"), ("LSTM", "lstm_cell")]:
        layer = getattr(keras.layers, kind)(5, return_sequences=True, return_state=True)
        layer.build(xs.shape)
        # Keras starts most biases at zero, which would hide a misplaced one.
        weights = [rng.normal(0, 0.5, w.shape).astype("float32") for w in layer.weights]
        layer.set_weights(weights)
        if kind == "GRU":
            W_x, W_h, biases = map(to_r_z_n, weights)
            weights = [W_x, W_h, *biases]
        outputs, *state = layer(xs)
        ours = lesson["unroll"](lesson[cell], xs, *weights)
        np.testing.assert_allclose(ours["h"], outputs, atol=1e-5, err_msg=kind)
        if kind == "LSTM":
            np.testing.assert_allclose(ours["c"][:, -1], state[1], atol=1e-5)
    assert "torch" not in sys.modules


def test_numpy_cells_equal_keras():
    source = "\n".join(cell.source for cell in tagged(read_lesson(STEM), ["numpy-cells"]))
    script = f"{inspect.getsource(compare_with_keras)}\ncompare_with_keras({source!r})"
    done = subprocess.run([sys.executable, "-"], input=script, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4000:]
