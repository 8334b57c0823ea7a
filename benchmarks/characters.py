"""The character models of lessons 01, 02 and 06: their rate of arithmetic, and a longer run."""

import timeit

from benchmarks.lessons import Figures, cells_to_training, run_cells

GATES = {"01_char_rnn_tensorflow": 4, "02_char_gru_pytorch": 3, "06_inside_the_cell": 4}
# The larger model that lesson 06 suggests at its end.
LARGER = {"HIDDEN_SIZE": 512, "EPOCHS": 12, "LEARNING_RATE": 0.009, "WEIGHT_DROPOUT": 0.2}
SIDE = 4096


def matrix_product() -> Figures:
    """Return the best rate of NumPy, PyTorch and PyTorch's oneDNN, which differ twofold."""
    import torch

    a = torch.randn(SIDE, SIDE)
    array, blocked = a.numpy(), a.to_mkldnn()
    ways = [
        lambda: array @ array,
        lambda: a @ a,
        lambda: torch.nn.functional.linear(blocked, blocked),
    ]
    seconds = min(min(timeit.repeat(way, number=1, repeat=2)) for way in ways)
    return {"seconds": seconds, "gflops": 2 * SIDE**3 / seconds / 1e9}


def arithmetic(stem: str) -> Figures:
    """Count 6 operations a weight for each character trained on, and 2 for each one validated."""
    weights = f"HIDDEN_SIZE * ({GATES[stem]} * (EMBEDDING_SIZE + HIDDEN_SIZE) + len(vocabulary))"
    uses = "6 * steps * BATCH_SIZE * LENGTH + 2 * len(history.checks) * len(val_ids)"
    asked = {"loss": "history.best['val_loss']", "gflops": f"{weights} * ({uses}) / 1e9"}
    figures = run_cells(cells_to_training(stem), asked)
    return figures | {"gflops": figures["gflops"] / figures["seconds"]}


def longer_run(seed: int) -> Figures:
    cells, settings = cells_to_training("06_inside_the_cell"), LARGER | {"SEED": seed}
    windowed = "cu.score_language_model(predict, val_ids, window=256)['loss']"
    return run_cells(cells, {"loss": windowed, "carried_loss": "val_loss"}, settings)
