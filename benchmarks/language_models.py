"""Time to a given validation loss on Shakespeare."""

import math
from typing import Any

import numpy as np

import course_utils as cu
from benchmarks.lesson_code import lesson_training
from benchmarks.timing import Training, seconds_to
from course_utils.data.corpus import shakespeare

CONTEXT = 64


def windowed_loss(model: Any, window: int = CONTEXT) -> dict[str, float]:
    corpus = shakespeare()
    ids = cu.Vocabulary.from_text(corpus.text).encode(corpus.validation)
    return cu.score_language_model(cu.predictor(model), ids, window=window)


def small_transformer() -> float:
    """The sizes and schedule of nanoGPT's recipe for a CPU, in PyTorch's own layers."""
    import torch
    from torch import nn

    width, layers, steps = 128, 4, 2_000
    corpus = shakespeare()
    vocabulary = cu.Vocabulary.from_text(corpus.text)
    ids, rng = vocabulary.encode(corpus.train), np.random.default_rng(0)

    class Transformer(nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.characters = nn.Embedding(len(vocabulary), width)
            self.positions = nn.Embedding(CONTEXT, width)
            options: dict[str, Any] = {"batch_first": True, "norm_first": True, "bias": False}
            self.blocks = nn.ModuleList(
                nn.TransformerEncoderLayer(width, 4, 4 * width, 0.0, "gelu", **options)
                for _ in range(layers)
            )
            self.norm = nn.LayerNorm(width, bias=False)
            for name, weight in self.named_parameters():
                if weight.dim() == 2:
                    residual = name.endswith(("out_proj.weight", "linear2.weight"))
                    nn.init.normal_(weight, std=0.02 / math.sqrt(2 * layers) if residual else 0.02)

        def forward(self, ids: torch.Tensor, state: None = None) -> tuple[torch.Tensor, None]:
            x = self.characters(ids) + self.positions.weight
            mask = nn.Transformer.generate_square_subsequent_mask(CONTEXT)
            for block in self.blocks:
                x = block(x, mask, is_causal=True)
            return self.norm(x) @ self.characters.weight.T, None

    def rate_factor(done: int) -> float:
        return min((done + 1) / 100, 0.55 + 0.45 * math.cos(math.pi * (done - 100) / (steps - 100)))

    torch.manual_seed(0)
    model = Transformer()
    groups = [
        {"params": [w for w in model.parameters() if w.dim() == dims], "weight_decay": decay}
        for dims, decay in ((2, 0.1), (1, 0.0))
    ]
    optimiser = torch.optim.AdamW(groups, 1e-3, betas=(0.9, 0.99))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, rate_factor)

    def step(batch: tuple[np.ndarray, np.ndarray]) -> torch.Tensor:
        inputs, targets = map(torch.as_tensor, batch)
        loss = nn.functional.cross_entropy(model(inputs)[0].flatten(0, 1), targets.flatten())
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        return loss

    def batches() -> Any:
        return cu.random_chunks(ids, 12, CONTEXT, rng)

    # The recipe ends a hair either side of 1.88, so it is let off at 1.90.
    training = Training(model, step, batches, lambda: windowed_loss(model), steps)
    return seconds_to(training, 10, loss=1.90)


def small_lstm() -> float:
    """Lesson 06's own training, with a smaller model and a short schedule."""
    sizes = {"HIDDEN_SIZE": 96, "EMBEDDING_SIZE": 32, "BATCH_SIZE": 48, "LENGTH": 16}
    schedule = {"EPOCHS": 0.5, "LEARNING_RATE": 0.03, "DROPOUT": 0.0, "WEIGHT_DECAY": 0.1}
    training = lesson_training("06_inside_the_cell", **sizes, **schedule, RESET=0.25)
    training = training._replace(evaluate=lambda: windowed_loss(training.model))
    return seconds_to(training, 10, loss=1.88)


def classic_lstm() -> float:
    """Lesson 01 with the classic settings that it lists."""
    sizes = {"LAYERS": 2, "HIDDEN_SIZE": 128, "EMBEDDING_SIZE": 128, "BATCH_SIZE": 60, "LENGTH": 50}
    schedule = {"LEARNING_RATE": 0.002, "RATE_DECAY": 0.97, "WEIGHT_DECAY": 0.0, "EPOCHS": 20}
    return seconds_to(lesson_training("01_char_rnn_tensorflow", **sizes, **schedule), 40, loss=1.65)


def short_lstm() -> float:
    """Lesson 01 with the brief settings that it lists."""
    sizes = {"HIDDEN_SIZE": 128, "BATCH_SIZE": 96, "LENGTH": 16}
    schedule = {"LEARNING_RATE": 0.015, "WEIGHT_DECAY": 0.1, "EPOCHS": 2}
    training = lesson_training("01_char_rnn_tensorflow", **sizes, **schedule)
    return seconds_to(training, 10, loss=1.65)
