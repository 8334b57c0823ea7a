from tests.lessons.checks import QUICK_KNESER_NEY, LessonChecks


class TestLesson(LessonChecks):
    stem = "01_char_rnn_tensorflow"
    metric = "val_loss"
    # On the quick text, single-character counts score about 3.3 and counts of pairs about 2.6.
    bounds = {"full": (1.35, 1.505), "quick": (1.2, 2.4)}
    baseline_bounds = {"full": (1.49, 1.50), "quick": QUICK_KNESER_NEY}
    changed_setting = ("HIDDEN_SIZE", 24, "hidden_size")

    @staticmethod
    def after_restart(cu, np, CharModel, saved):
        restored, checkpoint = saved.model, saved.checkpoint
        vocabulary = checkpoint.vocabulary
        ids = vocabulary.encode("that is not the first time that the other one is in there")
        predict = cu.predictor(restored)
        assert 0.8 < cu.score_language_model(predict, ids)["loss"] < 2.4
        assert len(cu.sample(predict, vocabulary, "the ", 30, seed=0)) == 34

        # Reading in two parts, with the state carried, must equal reading in one.
        stacks = [checkpoint.settings | {"cell": cell, "layers": 2} for cell in ("rnn", "lstm")]
        for model in [restored, *(CharModel(**settings) for settings in stacks)]:
            whole, _ = model(ids[None, :12])
            _, state = model(ids[None, :7])
            assert np.allclose(model(ids[None, 7:12], state)[0], whole[:, 7:], atol=1e-4)
            assert not np.allclose(model(ids[None, 7:12])[0], whole[:, 7:], atol=1e-4)
