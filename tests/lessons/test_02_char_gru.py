from tests.lessons.checks import QUICK_KNESER_NEY, LessonChecks


class TestLesson(LessonChecks):
    stem = "02_char_gru_pytorch"
    metric = "val_loss"
    # In quick mode an untrained model scores about 4.5 and a unigram model about 3.2.
    bounds = {"quick": (0.8, 2.6), "full": (1.3, 1.50)}
    baseline_bounds = {"full": (1.49, 1.50), "quick": QUICK_KNESER_NEY}
    changed_setting = ("HIDDEN_SIZE", 24, "hidden_size")

    @staticmethod
    def after_restart(cu, np, saved):
        predict, vocabulary = cu.predictor(saved.model), saved.checkpoint.vocabulary

        text = cu.sample(predict, vocabulary, "the ", 100, seed=1)
        assert text.startswith("the ") and len(text) == 104
        assert text == cu.sample(predict, vocabulary, "the ", 100, seed=1)

        # The trained weights came back: English is far likelier forwards than backwards.
        ids = vocabulary.encode("the name of the first is not the same as that of the other")
        forwards = cu.score_language_model(predict, ids)["loss"]
        assert forwards < 2.6
        assert cu.score_language_model(predict, ids[::-1])["loss"] > forwards + 1

        # The state carries the whole past, and the rows of a batch do not mix.
        whole, _ = predict(ids[None], None)
        rest, _ = predict(ids[None, 20:], predict(ids[None, :20], None)[1])
        assert np.allclose(rest, whole[:, 20:], atol=1e-3)
        assert np.allclose(predict(np.stack([ids[::-1], ids]), None)[0][1:], whole, atol=1e-3)
