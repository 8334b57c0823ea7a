from tests.lessons.checks import LessonChecks


class TestLesson(LessonChecks):
    stem = "03_glove_genre_lstm"
    metric = "test_accuracy"
    # The stand-in has ten equal genres, so guessing gives 0.1. A score near 1 would be a leak.
    bounds = {"quick": (0.6, 0.99), "full": (0.575, 0.65)}
    baseline_bounds = {"quick": (0.45, 0.6), "full": (0.595, 0.63)}
    changed_setting = ("HIDDEN_SIZE", 24, "H")

    @staticmethod
    def after_restart(cu, np, saved, TitleClassifier):
        titles = [
            "Easy Bread and Soup Recipes for the Family Kitchen",
            "",
            "Murder",
            "<br />",
            "A History of the Roman Empire",
            "???",
        ]
        sequences, settings = saved.checkpoint.encode(titles), saved.checkpoint.settings

        def answers(model):
            """Logits for each title alone, in one batch, and with much more padding."""
            classify = cu.classifier(model)
            alone = np.concatenate([classify(*cu.pad([row])) for row in sequences])
            return alone, classify(*cu.pad(sequences)), classify(*cu.pad(sequences, 60))

        def with_summary(summary):
            return saved.checkpoint.restore(TitleClassifier(**settings | {"summary": summary}))

        assert settings["summary"] == "last word" and settings["dropout"] > 0
        for model in (saved.model, with_summary("mean")):
            alone, batch, padded = answers(model)
            assert alone.shape == (len(titles), len(saved.checkpoint.labels))
            assert np.allclose(alone, batch, atol=1e-4) and np.allclose(alone, padded, atol=1e-4)

        # The lesson's deliberately unmasked model shows that these titles expose a lost mask.
        alone, _, padded = answers(with_summary("last column"))
        assert not np.allclose(alone, padded, atol=1e-2)

        assert saved.label(titles)["prediction"][0] == "Cookbooks, Food & Wine"
