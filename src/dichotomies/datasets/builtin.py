"""The datasets that need no download."""

import numpy as np
import pandas as pd

_SEGMENTS = "1110111 0010010 1011101 1011011 0111010 1101011 1101111 1010010 1111111 1111011"


def load_builtin(name: str) -> tuple[pd.DataFrame, pd.Series]:
    if name == "led24":
        values, labels = led24()
    else:
        from sklearn import datasets

        bundle = getattr(datasets, f"load_{name}")()
        values, labels = bundle.data, bundle.target_names[bundle.target]
    return pd.DataFrame(values, dtype=float), pd.Series(labels.astype(str), dtype="str")


def led24(rows: int = 5000) -> tuple[np.ndarray, np.ndarray]:
    """A digit's seven segments, each wrong one time in ten, and 17 bits of noise."""
    random = np.random.RandomState(0)  # unlike a Generator's, its stream is frozen
    digits = random.randint(10, size=rows)
    lit = np.array([[bit == "1" for bit in digit] for digit in _SEGMENTS.split()])[digits]
    wrong = random.random_sample((rows, 7)) < 0.1
    return np.hstack([lit ^ wrong, random.random_sample((rows, 17)) < 0.5]), digits
