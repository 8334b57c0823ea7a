from tests.lessons.checks import QUICK_KNESER_NEY, LessonChecks


class TestLesson(LessonChecks):
    stem = "10_recurrence_returns"
    metric = "val_loss"
    bounds = {"quick": (1.2, 2.1), "full": (1.48, 1.58)}
    baseline_bounds = {"quick": QUICK_KNESER_NEY, "full": (1.49, 1.505)}
    changed_setting = ("SIZE", 80, "size")

    @staticmethod
    def after_restart(cu, torch, F, saved, Stack, KINDS, ShortConvolution, loop, scan):
        held_out = saved.checkpoint.vocabulary.encode(cu.load_text().validation[:2000])
        assert cu.score_language_model(cu.predictor(saved.model), held_out)["loss"] < 2.2

        # The scan has the loop's states and gradients at any length, even with gates of 0 or -1.
        for length in (1, 2, 7, 64, 65):
            a, b = torch.randn(2, 3, length, 5, dtype=torch.float64).clamp(-1, 1)
            a[0, length // 2] = 0
            inputs = [x.clone().requires_grad_() for x in (a, b, torch.randn_like(a[:, 0]))]
            states = [method(*inputs) for method in (loop, scan)]
            torch.testing.assert_close(*states)
            torch.testing.assert_close(*(torch.autograd.grad(h, inputs, b) for h in states))

        convolution, x = ShortConvolution(5), torch.randn(2, 9, 5)
        theirs = F.conv1d(F.pad(x.mT, (3, 0)), convolution.weights.T[:, None], groups=5).mT
        torch.testing.assert_close(convolution(x)[0], theirs)

        def numbers(state):
            return state.numel() if torch.is_tensor(state) else sum(map(numbers, state))

        ids = torch.randint(11, (2, 30))
        for kind in KINDS:
            model = Stack(11, 12, [kind, kind])
            whole, _ = model(ids)
            parts, sizes, state = [], [], None
            for chunk in ids.split([1, 2, 17, 1, 9], dim=1):
                logits, state = model(chunk, state)
                parts.append(logits)
                sizes.append(numbers(state))
            torch.testing.assert_close(torch.cat(parts, dim=1), whole, atol=1e-4, rtol=0)
            assert len(set(sizes)) == (5 if kind == "softmax" else 1)
            # Two convolutions reach back six positions; anything further came through a mixer.
            assert (model(ids[:, 1:8])[0][:, -1] - whole[:, 7]).abs().max() > 1e-5
