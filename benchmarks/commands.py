"""`soi predict`, `soi bound` and `soi risk`, from file to file, and `certify` from Python.

Commands run as processes, start-up included, and write to a file. The peer is the script that a
user would write: pandas reads, SciPy's cdist and a product give uncertified float64 values, and
pandas writes. Points are Gaussian clusters written with 6 or 17 digits, or lie on an integer grid
that is full of ties. Each time is the best of two runs, or of five within Python. Memory is the
command's peak resident size.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from timeit import repeat

import numpy as np
import polars as pl

from soi_verified import SphereClassifier, certify

ROWS = 10**6
SOI = [sys.executable, "-m", "soi_verified"]
# A child's peak memory counts its parent's, so a small process starts each command.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[2:], stdout=open(sys.argv[1], "w"), stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
PEER = """
import sys, numpy as np, pandas as pd
from scipy.spatial.distance import cdist
known, asked = map(pd.read_csv, sys.argv[1:])
y, P, X = known.pop("label").to_numpy(), known.to_numpy(), asked[known.columns].to_numpy()
radii = np.where(y[:, None] != y, cdist(P, P), np.inf).min(axis=1)
f, outside = np.empty(len(X)), np.empty(len(X), bool)
for start in range(0, len(X), 4096):
    s = np.maximum(1 - cdist(X[start : start + 4096], P) / radii, 0)
    f[start : start + 4096], outside[start : start + 4096] = s @ y, ~s.any(axis=1)
table = pd.DataFrame({"label": np.where(f >= 0, 1, -1), "value": f, "uncovered": outside})
table.to_csv(sys.stdout, index=False)
"""


def clusters(k, dimension, rows, offset=0):
    random = np.random.default_rng(0)
    centres, labels = offset + random.uniform(-8, 8, (k, dimension)), np.resize([1, -1], k)
    chosen = random.integers(k, size=rows)
    return centres, labels, centres[chosen] + random.normal(size=(rows, dimension)), labels[chosen]


def grid(k, dimension, rows):
    random = np.random.default_rng(0)
    places = np.unravel_index(random.choice(10**dimension, k, replace=False), [10] * dimension)
    points = random.integers(10, size=(rows, dimension))
    return np.column_stack(places), np.resize([1, -1], k), points, random.choice([1, -1], rows)


def write(path, points, labels, **options):
    pl.DataFrame(points).with_columns(label=labels).write_csv(path, **options)
    return path


def run(command, folder, runs=2):
    """The best time in seconds, and the peak memory in MB."""
    times = []
    for _ in range(runs):
        launch = [sys.executable, "-S", "-c", LAUNCHER, folder / "out", *command]
        seconds, memory = map(float, subprocess.check_output(launch).split())
        times.append(seconds)
    return min(times), memory / (2**20 if sys.platform == "darwin" else 2**10)


def files(folder):
    print("| file | MB | predict, s | memory, MB | peer, s | peer ÷ predict | bound ÷ predict |")
    print("|---|---|---|---|---|---|---|")
    for name, data, options in [
        ("100 rows, k = 16, d = 4", clusters(16, 4, 100), {}),
        ("10⁶ rows, k = 16, d = 4, 6 digits", clusters(16, 4, ROWS), {"float_precision": 5}),
        ("10⁶ rows, k = 16, d = 4, 17 digits", clusters(16, 4, ROWS), {}),
        ("10⁶ rows, k = 16, d = 4, 17 digits, offset by 10⁹", clusters(16, 4, ROWS, 1e9), {}),
        ("10⁶ rows, k = 16, d = 4, integer grid", grid(16, 4, ROWS), {}),
        (
            "10⁵ rows, k = 1,000, d = 32, 6 digits",
            clusters(1000, 32, 10**5),
            {"float_precision": 5},
        ),
    ]:
        known = write(folder / "prototypes.csv", *data[:2], **options)
        asked = write(folder / "sample.csv", *data[2:], **options)
        ours, memory = run([*SOI, "predict", known, asked], folder)
        peer, _ = run([sys.executable, "-c", PEER, known, asked], folder)
        middle = round(data[0].mean())
        domain = f"--domain={middle - 20}:{middle + 20}"
        bound, _ = run([*SOI, "bound", known, asked, domain], folder)
        size = asked.stat().st_size / 2**20
        figures = f"{ours:.2f} | {memory:.0f} | {peer:.2f} | {peer / ours:.1f} | {bound / ours:.1f}"
        print(f"| {name} | {size:.0f} | {figures} |", flush=True)


def certificates():
    print("| 10⁶ points, from Python | predict, s | certify, s | certify ÷ predict |")
    print("|---|---|---|---|")
    for k, dimension in [(2, 2), (16, 4), (100, 16), (1000, 8)]:
        centres, labels, X, y = clusters(k, dimension, ROWS)
        model = SphereClassifier(centres, labels)
        names = {"model": model, "X": X, "y": y, "certify": certify}
        plain, certified = (
            min(repeat(statement, number=1, repeat=5 if k < 1000 else 2, globals=names))
            for statement in ["model.predict(X)", "certify(model, X, y, (-16, 16))"]
        )
        figures = f"{plain:.3f} | {certified:.3f} | {certified / plain:.1f}"
        print(f"| k = {k:,}, d = {dimension} | {figures} |", flush=True)


def problems(folder):
    print("| `soi risk`, 3 classes, a tenth in the sample | s |")
    print("|---|---|")
    random = np.random.default_rng(0)
    for size in (100, 10_000):
        counts = random.multinomial(100, [0.5, 0.3, 0.2], size)
        problem = {
            "points": random.normal(size=(size, 2)).round(6).tolist(),
            "probabilities": (counts / 100).tolist(),
            "sample": list(range(size // 10)),
        }
        (path := folder / "problem.json").write_text(json.dumps(problem))
        print(f"| {size:,} points | {run([*SOI, 'risk', path], folder)[0]:.2f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        files(Path(scratch))
        print()
        certificates()
        print()
        problems(Path(scratch))
