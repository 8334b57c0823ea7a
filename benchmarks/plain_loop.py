"""The usual way to label a table: padded batches of 64, in the order of the file.

`python plain_loop.py MODEL_FOLDER in.csv out.csv`. The model and the tokeniser are use.py's.
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import softmax

import course_utils as cu


def main(folder: str, source: str, out: str) -> None:
    saved = cu.SavedModel(folder)
    classify = cu.classifier(saved.model)  # no gradients in PyTorch, and one graph in Keras
    table = pd.read_csv(source, keep_default_na=False)
    ids = saved.encode(table["text"])
    logits = [classify(*cu.pad(ids[start : start + 64])) for start in range(0, len(ids), 64)]
    p = softmax(np.concatenate(logits), axis=1)
    labels = np.array(saved.checkpoint.labels)[p.argmax(axis=1)]
    table.assign(prediction=labels, probability=p.max(axis=1).round(4)).to_csv(out, index=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
