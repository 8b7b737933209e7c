"""Exact classification against uncertified float64 code.

Each time is the best of up to five runs, taken in turn with its rivals in one process. Baseline A
is `cdist`, the hinge and a product. Baseline B gets its distances from a matrix product, in place.
Both work in blocks, with the block size that suits them best, on as many threads as the oracle,
and neither pays for its radii. "Separate" data has ten Gaussian clusters with one label each, so
spheres are large and overlap. In "mixed" data the clusters overlap, so spheres are small. The
digits are scikit-learn's, odd against even, resampled with a little noise to make the queries.

Name some of the sections (predict, neighbors, hard) to run only those.
"""

import os
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import mpmath
import numpy as np
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

from soi_verified import NearestNeighbor, SphereClassifier
from soi_verified.oracle.points import Decimals

THREADS = os.cpu_count()
QUERIES = 100_000


def best(*functions):
    """The least time of each function, which gets about a second in all."""
    times = [[] for _ in functions]
    for _ in range(5):
        for function, seen in zip(functions, times, strict=True):
            if sum(seen) < 0.8:
                start = time.perf_counter()
                function()
                seen.append(time.perf_counter() - start)
    return [min(seen) for seen in times]


def clusters(k, d, n=QUERIES, *, mixed=False):
    random = np.random.default_rng(d)
    centers = random.normal(size=(10, d)) * (1 / d**0.5 if mixed else 4)
    cluster = np.arange(k + n) % 10
    points = centers[cluster] + random.normal(size=(k + n, d))
    return points[:k], cluster[:k] % 2 * 2 - 1, points[k:]


def digits(k):
    images, values = load_digits(return_X_y=True)
    random = np.random.default_rng(0)
    queries = images[random.integers(k, len(images), QUERIES)]
    return images[:k], values[:k] % 2 * 2 - 1, queries + random.normal(size=queries.shape)


def grid(k, d, side, n=QUERIES):
    random = np.random.default_rng(0)
    cells = random.choice(side**d, k, replace=False)
    points = np.column_stack(np.unravel_index(cells, (side,) * d))
    return points, random.choice([-1, 1], k), random.integers(side, size=(n, d))


def baselines(prototypes, labels, queries, metric="euclidean"):
    """A and B, ready to be timed."""
    signs = labels.astype(float)
    radii = np.empty(len(labels))
    for rows in np.array_split(np.arange(len(labels)), 20):
        distances = cdist(prototypes[rows], prototypes, metric)
        radii[rows] = np.where(labels[rows, None] != labels, distances, np.inf).min(axis=1)
    doubled, squares, slopes = -2.0 * prototypes.T, (prototypes**2.0).sum(axis=1), -1 / radii

    def hinge(distances):
        distances *= slopes
        distances += 1
        return np.where(np.maximum(distances, 0, out=distances) @ signs >= 0, 1, -1)

    def by_cdist(block):
        return hinge(cdist(block, prototypes, metric))

    def by_product(block):
        table = block @ doubled
        table += squares
        table += np.einsum("ij,ij->i", block, block)[:, None]
        return hinge(np.sqrt(np.maximum(table, 0, out=table), out=table))

    def run(function, rows, points=queries):
        blocks = [points[start : start + rows] for start in range(0, len(points), rows)]
        with threadpool_limits(1), ThreadPoolExecutor(THREADS) as pool:
            return np.concatenate(list(pool.map(function, blocks)))

    def tuned(function):
        sample = queries[: 2**22 // len(labels)]
        sizes = [max(16, entries // len(labels)) for entries in (2**16, 2**18, 2**20)]
        times = best(*(lambda rows=rows: run(function, rows, sample) for rows in sizes))
        return lambda: run(function, sizes[np.argmin(times)])

    return tuned(by_cdist), tuned(by_product)


def mpmath_loop(prototypes, labels, radii, query):
    with mpmath.workdps(50):
        total, point = mpmath.mpf(0), list(map(mpmath.mpf, query))
        for prototype, label, radius in zip(prototypes, labels, radii, strict=True):
            distance = mpmath.sqrt(sum((a - b) ** 2 for a, b in zip(point, prototype, strict=True)))
            total += label * max(1 - distance / radius, 0)
        return total >= 0


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def table(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def against_baselines(name, prototypes, labels, queries, method="predict", **options):
    call = getattr(SphereClassifier(prototypes, labels), method)
    floats = queries.cells if isinstance(queries, Decimals) else queries
    ours, a, b = best(lambda: call(queries, **options), *baselines(prototypes, labels, floats))
    row(name, f"{ours * 1000:,.0f} ms", f"{a / ours:.1f}×", f"{b / ours:.1f}×")


def against_cdist(name, metric, prototypes, labels, queries):
    model = SphereClassifier(prototypes, labels, metric)
    by_cdist, _ = baselines(prototypes, labels, queries, metric)
    ours, a = best(lambda: model.predict(queries), by_cdist)
    row(f"{metric}, {name}", f"{ours * 1000:,.0f} ms", f"{a / ours:.1f}×")


def predict():
    table("Exact `predict`, 10⁵ queries", "data", "time", "speed over A", "speed over B")
    for d in (2, 8, 32, 128, 784):
        against_baselines(f"separate, k = 1,000, d = {d}", *clusters(1000, d))
        against_baselines(f"mixed, k = 1,000, d = {d}", *clusters(1000, d, mixed=True))
    against_baselines("digits, k = 1,000, d = 64", *digits(1000))
    against_baselines("separate, k = 16, d = 4, 10⁶ queries", *clusters(16, 4, 10**6))
    against_baselines("mixed, k = 16, d = 4, 10⁶ queries", *clusters(16, 4, 10**6, mixed=True))
    table("Against a 50-digit mpmath loop, k = 1,000", "d", "speed over the loop")
    for d in (2, 32):
        row(str(d), f"{over_mpmath(*clusters(1000, d)):,.0f}×")


def over_mpmath(prototypes, labels, queries):
    model = SphereClassifier(prototypes, labels)
    rows = [list(map(mpmath.mpf, prototype)) for prototype in prototypes]
    radii = [radius.evalf(50) for radius in model.radii]
    ours, loop = best(
        lambda: model.predict(queries),
        lambda: mpmath_loop(rows, labels.tolist(), radii, queries[0]),
    )
    return loop * len(queries) / ours


def against_scikit_learn(name, points, labels, queries, metric="euclidean"):
    exact = NearestNeighbor(points, labels, metric)
    usual = KNeighborsClassifier(1, metric=metric).fit(points, labels)
    ours, theirs = best(lambda: exact.predict(queries), lambda: usual.predict(queries))
    row(name, f"{len(queries):,}", f"{ours * 1000:,.1f} ms", f"{theirs / ours:.1f}×")


def neighbors():
    title = "`NearestNeighbor.predict`, 10⁴ points"
    table(title, "data", "queries", "time", "speed over scikit-learn's default")
    for d in (2, 4, 8, 16, 32, 128):
        queries = QUERIES if d <= 8 else 20_000
        against_scikit_learn(f"separate, d = {d}", *clusters(10_000, d, queries))
    against_scikit_learn("mixed, d = 8", *clusters(10_000, 8, 20_000, mixed=True))
    against_scikit_learn("separate, d = 8", *clusters(10_000, 8, 1))
    against_scikit_learn("digits, 1,000 points", *digits(1000))
    against_scikit_learn("integer grid, d = 2", *grid(10_000, 2, 200))
    against_scikit_learn("binary, d = 20", *grid(10_000, 20, 2, 5000))
    for metric in ("cityblock", "chebyshev"):
        against_scikit_learn(f"{metric}, d = 4", *clusters(10_000, 4), metric)
        against_scikit_learn(f"{metric}, d = 32", *clusters(10_000, 32, 5000), metric)


def hard():
    table("Off the happy path", "case", "time", "speed over A", "speed over B")
    prototypes, labels, queries = clusters(1000, 8)
    against_baselines("offset by 10⁹", prototypes + 1e9, labels, queries + 1e9)
    against_baselines("most points in no sphere", prototypes, labels, queries * 10)
    rounded = queries.round(6)
    decimals = Decimals(rounded, lambda i: map(repr, rounded[i].tolist()))
    against_baselines("decimal text", prototypes, labels, decimals)
    against_baselines("integer grid, d = 2", *grid(1000, 2, 64))
    against_baselines("integer grid, d = 6", *grid(1000, 6, 5))
    cells, signs, places = grid(1000, 2, 64)
    against_baselines("grid of tenths, d = 2", cells / 10, signs, places / 10)
    against_baselines("k = 20,000, 10⁴ queries", *clusters(20_000, 8, 10_000))
    against_baselines("`enclose`, d = 8", prototypes, labels, queries, "enclose")
    against_baselines("`enclose`, mixed, d = 2", *clusters(1000, 2, mixed=True), "enclose")
    against_baselines("`enclose`, d = 128", *clusters(1000, 128), "enclose")
    against_baselines("`enclose`, width 0.1", prototypes, labels, queries, "enclose", width=0.1)

    table("`predict` under the other norms, k = 1,000", "case", "time", "speed over A")
    for metric in ("cityblock", "chebyshev"):
        for d in (2, 8, 32):
            against_cdist(f"d = {d}", metric, *clusters(1000, d))
        against_cdist("mixed, d = 8", metric, *clusters(1000, 8, mixed=True))

    table("Other costs, k = 1,000 and d = 8 unless stated", "case", "cost")
    model, many = SphereClassifier(prototypes, labels), clusters(20_000, 8, 10_000)
    for name, call in [
        ("construction", lambda: SphereClassifier(prototypes, labels)),
        ("construction, k = 20,000", lambda: SphereClassifier(*many[:2])),
        ("`predict`, one query", lambda: model.predict(queries[:1])),
        ("`discriminant`, one query", lambda: model.discriminant(queries[0])),
    ]:
        row(name, f"{best(call)[0] * 1000:.2f} ms")
    tracemalloc.start()
    SphereClassifier(*many[:2]).enclose(many[2])
    row("peak memory of `enclose`, k = 20,000", f"{tracemalloc.get_traced_memory()[1] >> 20} MB")
    tracemalloc.stop()


if __name__ == "__main__":
    for section in (predict, neighbors, hard):
        if section.__name__ in sys.argv or len(sys.argv) == 1:
            section()
