from tests.lessons.checks import LessonChecks


class TestLesson(LessonChecks):
    stem = "03_glove_genre_lstm"
    metric = "test_accuracy"
    # The stand-in has ten equal genres, so guessing gives 0.1. A score near 1 would be a leak.
    bounds = {"quick": (0.6, 0.99), "full": (0.57, 0.75)}

    @staticmethod
    def after_restart(cu, np, saved, restored, TitleClassifier, encode, genre_probabilities):
        titles = [
            "Easy Bread and Soup Recipes for the Family Kitchen",
            "",
            "Murder",
            "<br />",
            "A History of the Roman Empire",
            "???",
        ]
        sequences = encode(titles)

        def answers(model):
            """Logits for each title alone, in one batch, and with much more padding."""
            classify = cu.classifier(model)
            alone = np.concatenate([classify(*cu.pad([row])) for row in sequences])
            return alone, classify(*cu.pad(sequences)), classify(*cu.pad(sequences, 60))

        def fresh(summary):
            model = TitleClassifier(*map(saved.settings.get, "VEHC"), summary, dropout=0.1)
            model.embedding.set_weights(restored.embedding.get_weights())
            return model

        assert saved.settings["dropout"] > 0 and np.any(restored.table.numpy())
        for model in (restored, fresh("shortcut"), fresh("mean"), fresh("last word")):
            alone, batch, padded = answers(model)
            assert alone.shape == (len(titles), len(saved.labels))
            assert np.allclose(alone, batch, atol=1e-4) and np.allclose(alone, padded, atol=1e-4)

        # The lesson's deliberately unmasked model shows that these titles expose a lost mask.
        alone, _, padded = answers(fresh("last column"))
        assert not np.allclose(alone, padded, atol=1e-2)

        # A model saved with no "max_pool" setting has only the sum before its dense layer.
        summing = type(restored)(**{key: saved.settings[key] for key in [*"VEHCS", "dropout"]})
        E, H, C = map(saved.settings.get, "EHC")
        assert summing.dense.kernel.shape == (H + E + 2 * C, C) != restored.dense.kernel.shape

        together = genre_probabilities(titles)
        one_by_one = np.concatenate([genre_probabilities([title]) for title in titles])
        assert np.allclose(together, one_by_one, atol=1e-5)
        assert np.allclose(together.sum(axis=1), 1, atol=1e-5)
        assert saved.labels[together[0].argmax()] == "Cookbooks, Food & Wine"
