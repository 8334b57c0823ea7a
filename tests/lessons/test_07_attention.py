import inspect

import pytest
from nbformat.v4 import new_code_cell

from course_utils.settings import mode
from maintenance.notebooks import execute, read_lesson, tagged
from tests.lessons.checks import QUICK_KNESER_NEY, LessonChecks

STEM = "07_from_rnn_to_attention"


class TestLesson(LessonChecks):
    stem = STEM
    metric = "val_loss"
    bounds = {"quick": (1.2, 2.2), "full": (1.45, 1.56)}
    baseline_bounds = {"quick": QUICK_KNESER_NEY, "full": (1.52, 1.535)}
    changed_setting = ("TRANSFORMER_SIZE", 24, "size")

    def assert_learned(self, results):
        super().assert_learned(results)
        metrics = results["metrics"]
        losses = metrics["lstm_loss"], metrics["transformer_loss"]
        assert metrics["val_loss"] == min(losses)
        assert max(losses) < {"quick": 2.4, "full": 1.68}[results["mode"]]  # the loser too

    @staticmethod
    def after_restart(cu, np, torch, saved, EncoderDecoder, AttentiveEncoderDecoder):
        assert set(saved) == {"LSTM", "Transformer"}
        vocabulary, window = saved["LSTM"].checkpoint.vocabulary, saved["Transformer"].model.window
        held_out = vocabulary.encode(cu.load_text().validation[:2000])
        ids = held_out[None, :window]

        for racer in saved.values():
            predict = cu.predictor(racer.model)
            assert cu.score_language_model(predict, held_out, window=window)["loss"] < 2.8
            assert len(racer.write("the " * window, 9, seed=0)) == 4 * window + 9

            # Causal: a change at one position moves its own and later logits, and none before.
            whole, _ = predict(ids, None)
            for position in (1, 20, window - 2):
                changed = ids.copy()
                changed[0, position] = (changed[0, position] + 1) % len(vocabulary)
                moved = np.abs(predict(changed, None)[0] - whole).max(axis=(0, 2))
                assert moved[:position].max() < 1e-5
                assert moved[position : position + 2].min() > 1e-4

            rest, _ = predict(ids[:, 20:], predict(ids[:, :20], None)[1])
            np.testing.assert_allclose(rest, whole[:, 20:], atol=1e-3)

        # The date models answer alike alone, in a batch and with more padding.
        sources = [np.array([5, 3, 9]), np.array([4, 4, 8, 2, 7, 6, 3]), np.array([2])]
        written = torch.tensor([[2, 6, 4, 9]])
        for model_class in (EncoderDecoder, AttentiveEncoderDecoder):
            model = model_class(10, 8)
            alone = torch.cat([model(torch.tensor(row[None]), written)[0] for row in sources])
            assert not torch.allclose(alone[0], alone[1], atol=1e-4)
            for width in (7, 20):
                padded = torch.tensor(cu.pad(sources, width)[0])
                together, _ = model(padded, written.expand(3, -1))
                torch.testing.assert_close(together, alone, atol=1e-5, rtol=0)


def with_the_lessons_models(*checks):
    """Call each check in one new kernel. Its arguments are the lesson's variables."""
    notebook = read_lesson(STEM)
    notebook.cells = tagged(notebook, ["parameters", "imports", "model"])
    for check in checks:
        call = f"{check.__name__}({', '.join(inspect.signature(check).parameters)})"
        notebook.cells.append(new_code_cell(f"{inspect.getsource(check)}\n{call}"))
    return execute(notebook, {})


def equals_pytorchs_encoder_layers(torch, nn, CharTransformer):
    ids = torch.randint(11, (1, 9))
    future = nn.Transformer.generate_square_subsequent_mask(9)
    penalties = [[[(j - t) / 2**head for j in range(9)] for t in range(9)] for head in range(4)]
    for positions, mask in {"learnt": future, "distance": future + torch.tensor(penalties)}.items():
        model = CharTransformer(11, 16, heads=4, blocks=2, window=12, positions=positions)
        for weight in model.parameters():  # or the two norms would be alike, and could be swapped
            nn.init.normal_(weight, std=0.5)
        x = model.embedding(ids) + (model.positions[:9] if positions == "learnt" else 0)
        for block in model.blocks:
            layer = nn.TransformerEncoderLayer(16, 4, 64, 0.0, batch_first=True, norm_first=True)
            layer.self_attn.in_proj_weight = block.attention.qkv.weight
            layer.self_attn.out_proj = block.attention.mix
            layer.linear1, _, layer.linear2 = block.feed_forward
            layer.norm1, layer.norm2 = block.norm_1, block.norm_2
            x = layer(x, mask)
        torch.testing.assert_close(model(ids)[0], model.output(x), atol=1e-4, rtol=0)


def learns_dates(train_on_dates, AttentiveEncoderDecoder, accuracy, val_dates):
    # The best guess that ignores the source gets hardly one date in a thousand.
    assert accuracy(train_on_dates(AttentiveEncoderDecoder, 32, steps=300), *val_dates) > 0.1


def test_transformer_equals_pytorchs_and_attention_learns_dates():
    with_the_lessons_models(equals_pytorchs_encoder_layers, learns_dates)


def follow_nanogpts_cpu_recipe(cu, math, np, torch, nn, F, CharTransformer):
    """Its sizes, start, optimiser and schedule. Its GELU and tied, biasless layers are not ours."""
    corpus, steps, rng = cu.load_text(), 2000, np.random.default_rng(0)
    vocabulary = cu.Vocabulary.from_text(corpus.text)
    train_ids, val_ids = vocabulary.encode(corpus.train), vocabulary.encode(corpus.validation)
    model = CharTransformer(len(vocabulary), 128, heads=4, blocks=4, window=64, positions="learnt")
    for name, weight in model.named_parameters():
        if name.endswith("bias"):
            nn.init.zeros_(weight)
        elif weight.dim() == 2:
            residual = "mix" in name or "feed_forward.2" in name
            nn.init.normal_(weight, std=0.02 / math.sqrt(2 * 4) if residual else 0.02)
    groups = [
        {"params": [w for w in model.parameters() if w.dim() == dims], "weight_decay": decay}
        for dims, decay in ((2, 0.1), (1, 0.0))
    ]
    optimiser = torch.optim.AdamW(groups, 1e-3, betas=(0.9, 0.99), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser,
        lambda n: min((n + 1) / 100, 0.55 + 0.45 * math.cos(math.pi * (n - 100) / (steps - 100))),
    )
    for start in torch.as_tensor(rng.integers(len(train_ids) - 64, size=(steps, 12, 1))):
        chunks = torch.as_tensor(train_ids)[start + torch.arange(65)]
        optimiser.zero_grad()
        F.cross_entropy(model(chunks[:, :-1])[0].flatten(0, 1), chunks[:, 1:].flatten()).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
    print(cu.score_language_model(cu.predictor(model), val_ids, window=64)["loss"])


@pytest.mark.slow
@pytest.mark.skipif(mode() != "full", reason="needs the real text")
def test_transformer_does_as_well_as_nanogpt_on_its_recipe():
    loss = float(with_the_lessons_models(follow_nanogpts_cpu_recipe).cells[-1].outputs[0].text)
    assert 1.7 < loss < 1.88  # nanoGPT's README gives 1.88, and ours was measured at 1.78
