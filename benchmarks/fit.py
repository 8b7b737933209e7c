"""`soi fit` on scikit-learn's small data sets, with all features unscaled, and on 10⁵ rows.

The first class named is the positive one. δ is 0.05, and the seed is 0 unless one is given.
Each run is a process, start-up included. Memory is its peak resident size.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from commands import SOI, clusters, run
from sklearn import datasets


def samples():
    X, y = datasets.load_iris(return_X_y=True)
    yield "iris, setosa", X, y == 0
    yield "iris, virginica against versicolor", X[50:], y[50:] == 2
    X, y = datasets.load_wine(return_X_y=True)
    yield "wine, class 0", X, y == 0
    X, y = datasets.load_breast_cancer(return_X_y=True)
    yield "breast cancer, malignant", X, y == 0
    X, y = datasets.load_digits(return_X_y=True)
    pair = np.isin(y, (3, 8))
    yield "digits, 3 against 8", X[pair], y[pair] == 3
    yield "digits, 0", X, y == 0
    yield "digits, even", X, y % 2 == 0
    *_, X, y = clusters(16, 32, 10**5)
    yield "16 clusters, d = 32, 2% of labels flipped", X, (y > 0) != (np.arange(len(y)) % 50 == 0)


if __name__ == "__main__":
    print("| sample | m | k | errors | bound | s | memory, MB |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder, seed = Path(scratch), [*sys.argv, "0"][1]
        for name, X, y in samples():
            np.savez(sample := folder / "sample.npz", points=X, labels=y)
            command = [*SOI, "fit", sample, "-o", folder / "p.npz", "--json", "--seed", seed]
            seconds, memory = run(command, folder, runs=1)
            found = json.loads((folder / "out").read_text())
            counts = (
                f"{len(y):,} | {found['prototypes']} | {found['bounds']['compression']['errors']}"
            )
            print(
                f"| {name} | {counts} | {found['bound']} | {seconds:.1f} | {memory:.0f} |",
                flush=True,
            )
