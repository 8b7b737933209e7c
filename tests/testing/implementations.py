"""Implementations as people write them. RIGHT and WRONG map names to the options of the check."""

import math

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

RIGHT, WRONG = {}, {}


def right(**options):
    return lambda function: RIGHT.update({function.__name__: options}) or function


def wrong(**options):
    return lambda function: WRONG.update({function.__name__: options}) or function


def radii(P, y, distance=cdist):
    return np.where(y[:, None] != y, distance(P, P), np.inf).min(axis=1)


def influences(P, y, X, distance=cdist):
    return np.maximum(1 - distance(X, P) / radii(P, y, distance), 0)


def evaluate(P, y, X, distance=cdist):
    return influences(P, y, X, distance) @ y


def with_radii(P, y, X, r):
    return np.maximum(1 - cdist(X, P) / r, 0) @ y


def differences(A, B):
    return np.sqrt(((A[:, None] - B) ** 2).sum(axis=-1))


def expanded(A, B):
    return (A * A).sum(axis=1)[:, None] - 2 * A @ B.T + (B * B).sum(axis=1)


def gram(A, B):
    return np.sqrt(np.maximum(expanded(A, B), 0))


def hypot(A, B):
    return np.hypot.reduce(A[:, None] - B, axis=-1, initial=0)


@right()
def plain(P, y, X):
    return evaluate(P, y, X)


@right()
def classes_apart(P, y, X):
    across = differences(P[y > 0], P[y < 0])
    totals = []
    for points, r in ((P[y > 0], across.min(axis=1)), (P[y < 0], across.min(axis=0))):
        totals.append((np.clip(r - differences(X, points), 0, None) / r).sum(axis=1))
    return totals[0] - totals[1]


@right()
def chained_hypot(P, y, X):
    return evaluate(P, y, X, hypot)


@right()
def blocked_and_reversed(P, y, X):
    print("starting")
    inverse = 1 / radii(P, y)
    blocks = [np.maximum(1 - cdist(X[i : i + 256], P) * inverse, 0) for i in range(0, len(X), 256)]
    return np.concatenate([(b * y)[:, ::-1].cumsum(axis=1)[:, -1] for b in blocks]).tolist()


@right()
def complement(P, y, X):
    return y.sum() - np.minimum(cdist(X, P) / radii(P, y), 1) @ y


@right()
def loops(P, y, X):
    points = list(zip(P.tolist(), y.tolist(), strict=True))
    spheres = [(p, b, min(math.dist(p, q) for q, c in points if c != b)) for p, b in points]
    return [sum(b * max(0, 1 - math.dist(x, p) / r) for p, b, r in spheres) for x in X.tolist()]


@right()
def pruned_by_a_tree(P, y, X):
    r, f = radii(P, y), np.zeros(len(X))
    for i, rows in enumerate(cKDTree(X).query_ball_point(P, r)):
        f[rows] += y[i] * (1 - np.linalg.norm(X[rows] - P[i], axis=1) / r[i])
    return f


@right(dtype="float32")
def single(P, y, X):
    return influences(P, y, X, differences) @ y.astype(P.dtype)


@right(returns="labels")
def labels(P, y, X):
    return np.where(evaluate(P, y, X) >= 0, 1, -1)


@right(metric="manhattan")
def manhattan(P, y, X):
    return evaluate(P, y, X, lambda A, B: cdist(A, B, "cityblock"))


@right(metric="chebyshev")
def chebyshev(P, y, X):
    return evaluate(P, y, X, lambda A, B: cdist(A, B, "chebyshev"))


@right(returns="nearest")
def tree(P, y, X):
    return cKDTree(P).query(X)[1]


@right(returns="nearest", ties="first")
def first_nearest(P, y, X):
    return cdist(X, P).argmin(axis=1)


@right(returns="nearest", ties="last")
def last_nearest(P, y, X):
    return len(P) - 1 - cdist(X, P)[:, ::-1].argmin(axis=1)


@right(returns="labels")
def column(P, y, X):
    return labels(P, y, X)[:, None]


@right(returns="nearest")
def tree_of_three(P, y, X):
    return cKDTree(P).query(X, k=3)


@right(returns="nearest", ties="first")
def stable_sort(P, y, X):
    return cdist(X, P).argsort(axis=1, kind="stable")[:, :4]


@right(returns="nearest", ties="last")
def last_two(P, y, X):
    return len(P) - 1 - stable_sort(P[::-1], y, X)[:, :2]


@right(returns="nearest", metric="cosine", dtype="float32")
def by_angle(P, y, X):
    P, X = (A / np.linalg.norm(A.astype(float), axis=1)[:, None] for A in (P, X))
    return (-X.astype(np.float32) @ P.astype(np.float32).T).argsort(axis=1)[:, :3]


@right(dtype="float16")
def half(P, y, X):
    return single(P, y, X)


@right(dtype="float16", returns="labels")
def half_labels(P, y, X):
    return np.where(single(P, y, X) >= 0, 1, -1)


@right(dtype="float16", returns="nearest")
def half_nearest(P, y, X):
    return differences(X, P).argmin(axis=1)


@right(returns="values")
class Model:
    def fit(self, P, y):
        self.P, self.y, self.r = P, y, radii(P, y)

    def decision_function(self, X):
        return with_radii(self.P, self.y, X, self.r)


@right(returns="nearest")
class Index:
    def fit(self, P):
        self.tree = cKDTree(P)

    def kneighbors(self, X, k=10):
        return self.tree.query(X, k)


@wrong()
class WearsOut(Model):
    def decision_function(self, X):
        f = super().decision_function(X)
        self.r = self.r * (1 + 1e-9)
        return f


@wrong()
class KeepsItsRadii(Model):
    def fit(self, P, y):
        self.P, self.y, self.r = P, y, getattr(self, "r", radii(P, y))


@wrong(returns="nearest")
def unsorted(P, y, X):
    return stable_sort(P, y, X)[:, ::-1]


@wrong(returns="nearest")
def second_is_first_again(P, y, X):
    return stable_sort(P, y, X)[:, [0, 0]]


@wrong(returns="nearest")
def projected(P, y, X):
    few = min(X.shape[1], 300)
    return tree(P[:, :few], y, X[:, :few])


@wrong(dtype="float16")
def half_cancellation(P, y, X):
    return evaluate(P, y, X, gram)


@wrong()
def extends_its_radii(P, y, X):
    old = _CACHE.get("P", P[:0]), _CACHE.get("y", y[:0])
    r = radii(P, y)
    if len(old[0]) and all(map(np.array_equal, old, (P[: len(old[0])], y[: len(old[0])]))):
        r[: len(old[0])] = _CACHE["r"]
    _CACHE.update(P=P.copy(), y=y.copy(), r=r)
    return with_radii(P, y, X, r)


@right(levels=["extreme", "integers", "nan"])
def careful(P, y, X):
    P, X = (np.asarray_chkfinite(points, dtype=float) for points in (P, X))
    return evaluate(P, y, X, hypot)


@wrong()
def cancellation(P, y, X):
    return evaluate(P, y, X, gram)


@wrong()
def centred_cancellation(P, y, X):
    return evaluate(P - P.mean(axis=0), y, X - P.mean(axis=0), gram)


@wrong(dtype="float32")
def single_cancellation(P, y, X):
    return evaluate(P, y, X, gram)


@wrong()
def root_of_negative(P, y, X):
    return evaluate(P, y, X, lambda A, B: np.sqrt(expanded(A, B)))


@wrong()
def switch_on_batch(P, y, X):
    return evaluate(P, y, X, gram if len(X) >= 1000 and X.shape[1] >= 128 else cdist)


@wrong()
def switch_on_dimension(P, y, X):
    return evaluate(P, y, X, gram if X.shape[1] > 15 else cdist)


@wrong()
def equal_rows_apart(P, y, X):
    return evaluate(P, y, X, lambda A, B: np.sqrt(cdist(A, B, "sqeuclidean") + 1e-24))


@wrong(returns="nearest", ties="first")
def unstable_tie(P, y, X):
    return last_nearest(P, y, X)


@wrong(returns="nearest")
def nearest_by_gram(P, y, X):
    return expanded(X, P).argmin(axis=1)


@wrong(levels=["integers"])
def wraps_around(P, y, X):
    return evaluate(P, y, X, differences)


@wrong()
def bytes_for_pixels(P, y, X):
    if all((A.clip(0, 255).round() == A).all() for A in (P, X)):
        P, X = P.astype(np.uint8), X.astype(np.uint8)
    return evaluate(P, y, X, differences)


@wrong()
def not_a_metric(P, y, X):
    return evaluate(P, y, X, lambda A, B: cdist(A, B, "sqeuclidean"))


@wrong(levels=["nan"])
def swallows_nan(P, y, X):
    return np.nan_to_num(evaluate(P, y, X))


@wrong(levels=["extreme"])
def overflows(P, y, X):
    return evaluate(P, y, X)


@wrong()
def assumes_c_order(P, y, X):
    return evaluate(P.ravel(order="K").reshape(P.shape), y, X)


@wrong()
def ignores_strides(P, y, X):
    if not X.flags.forc:
        X = np.lib.stride_tricks.as_strided(X, strides=(X.shape[1] * 8, 8))
    return evaluate(P, y, X)


@wrong()
def loses_last_query_block(P, y, X):
    f = evaluate(P, y, X)
    if len(X) > 256:
        f[len(X) // 256 * 256 :] = 0
    return f


@wrong()
def loses_a_prototype_block(P, y, X):
    kept = len(P) if len(P) <= 1024 else len(P) // 1024 * 1024
    return influences(P, y, X)[:, :kept] @ y[:kept]


@wrong()
def loses_a_dimension_block(P, y, X):
    kept = X.shape[1] if X.shape[1] < 64 else X.shape[1] // 8 * 8
    return evaluate(P[:, :kept], y, X[:, :kept])


@wrong(returns="labels")
def zero_is_negative(P, y, X):
    return np.where(evaluate(P, y, X) > 0, 1, -1)


@wrong(returns="labels")
def zero_has_no_sign(P, y, X):
    return np.sign(evaluate(P, y, X))


@wrong(returns="labels")
def dead_zone(P, y, X):
    return np.where(evaluate(P, y, X) >= -1e-12, 1, -1)


@wrong()
def lower_precision(P, y, X):
    return evaluate(P, y, X).astype(np.float32)


@wrong()
def epsilon_in_radius(P, y, X):
    return with_radii(P, y, X, radii(P, y) + 1e-30)


@wrong()
def epsilon_in_division(P, y, X):
    return with_radii(P, y, X, radii(P, y) + 1e-9)


@wrong()
def centred_in_big_batches(P, y, X):
    return centred_cancellation(P, y, X) if len(X) > 2000 else evaluate(P, y, X)


@wrong()
def drops_constant_columns(P, y, X):
    varies = np.ptp(P, axis=0) > 0
    return evaluate(P[:, varies], y, X[:, varies])


@wrong()
def stale_buffer(P, y, X):
    f = evaluate(P, y, X)
    f[256:] = np.where(f[256:] == 0, f[:-256], f[256:])
    return f


@wrong()
def loses_a_corner_tile(P, y, X):
    s = influences(P, y, X)
    s[512:, 512:] = 0
    return s @ y


@wrong()
def caps_the_positive_class(P, y, X):
    s = influences(P, y, X)
    return s[:, y > 0][:, :1500].sum(axis=1) - s[:, y < 0].sum(axis=1)


@wrong()
def square_means_self(P, y, X):
    return evaluate(P, y, P if X.shape == P.shape and len(P) > 100 else X)


@wrong()
def big_batches_assume_c_order(P, y, X):
    return evaluate(P, y, X.ravel(order="K").reshape(X.shape) if len(X) > 512 else X)


@wrong()
def drops_repeats(P, y, X):
    P, first = np.unique(P, axis=0, return_index=True)
    return evaluate(P, y[first], X)


@wrong()
def strongest_32(P, y, X):
    s = influences(P, y, X)
    return np.where(s >= np.sort(s, axis=1)[:, -32:][:, :1], s, 0) @ y


@wrong()
def saturates(P, y, X):
    return evaluate(P, y, X).clip(-16, 16)


@wrong()
def flipped(P, y, X):
    return -evaluate(P, y, X)


@wrong()
def rounds_to_13_places(P, y, X):
    return evaluate(P, y, X).round(13)


@wrong()
def changes_input(P, y, X):
    f = evaluate(P, y, X)
    X -= 1
    return f


@wrong()
def row(P, y, X):
    return evaluate(P, y, X)[None]


@wrong()
def prunes_by_a_box(P, y, X):
    side = np.ptp(P, axis=0).max()
    return evaluate(P, y, X) * (np.abs(X - X.clip(P.min(axis=0), P.max(axis=0))) <= side).all(1)


@wrong()
def close_means_self(P, y, X):
    return evaluate(P, y, P if X.shape == P.shape and np.allclose(X, P) else X)


@wrong()
def counts_in_a_byte(P, y, X):
    s = influences(P, y, X)
    return np.where((s > 0).sum(axis=1, dtype=np.uint8), s @ y, 0)


@wrong()
def cells_wrap_around(P, y, X):
    cells = [(A[:, 0] // radii(P, y).max()).astype(np.int64).astype(np.int32) for A in (X, P)]
    return (influences(P, y, X) * (np.abs(cells[0][:, None] - cells[1].astype(float)) <= 1)) @ y


@wrong()
def picks_radii_in_float32(P, y, X):
    across = np.where(y[:, None] != y, cdist(P, P), np.inf)
    return with_radii(P, y, X, across[np.arange(len(P)), across.astype(np.float32).argmin(axis=1)])


@wrong()
def equal_blocks_within_a_budget(P, y, X):
    f = evaluate(P, y, X)
    f[len(X) - len(X) % (1 + len(X) * len(P) // 2**22) :] = 0
    return f


@wrong(returns="nearest")
def short_indices(P, y, X):
    return cdist(X, P).argmin(axis=1).astype(np.uint16)


@wrong(returns="nearest")
def approximate_tree(P, y, X):
    return cKDTree(P).query(X, eps=1e-4)[1]


@wrong(returns="labels")
def spheres_too_large(P, y, X):
    return np.where(with_radii(P, y, X, radii(P, y) * (1 + 1e-9)) >= 0, 1, -1)


@wrong(returns="labels")
def big_batches_add_in_float32(P, y, X):
    dtype = np.float32 if len(X) > 1024 else float
    return np.where(influences(P, y, X).astype(dtype) @ y.astype(dtype) >= 0, 1, -1)


@wrong(returns="labels")
def radii_lose_a_dimension_block(P, y, X):
    kept = X.shape[1] if X.shape[1] < 64 else X.shape[1] // 8 * 8
    return np.where(with_radii(P, y, X, radii(P[:, :kept], y)) >= 0, 1, -1)


@wrong(returns="nearest", ties="first")
def later_block_wins_ties(P, y, X):
    nearest = (D := cdist(X, P)) == D.min(axis=1, keepdims=True)
    return (nearest * (1 + np.arange(len(P)) // 256)).argmax(axis=1)


@wrong()
def loses_a_full_block_of_a_class(P, y, X):
    s = influences(P, y, X)
    classes = s[:, y > 0], s[:, y < 0]
    plus, minus = (c[:, : None if c.shape[1] % 512 else -512].sum(axis=1) for c in classes)
    return plus - minus


@wrong()
def loses_one_remainder(P, y, X):
    kept = X.shape[1] - (X.shape[1] % 16 == 11)
    return evaluate(P[:, :kept], y, X[:, :kept])


@wrong()
def counts_repeats_in_a_byte(P, y, X):
    P, first, counts = np.unique(P, axis=0, return_index=True, return_counts=True)
    return influences(P, y[first], X) @ (counts.astype(np.uint8) * y[first])


@wrong()
def trusts_a_hash(P, y, X):
    seen = {}
    return [seen.setdefault(hash(tuple(x)), f) for x, f in zip(X, evaluate(P, y, X), strict=True)]


@wrong()
def list_of_terms_fills_up(P, y, X):
    s = influences(P, y, X)
    return (s * (np.cumsum(s > 0).reshape(s.shape) <= 2**20)) @ y


@wrong()
def relative_epsilon(P, y, X):
    r = radii(P, y)
    return with_radii(P, y, X, np.maximum(r, 1e-17 * r.max()))


@wrong()
def prunes_by_norms(P, y, X):
    gaps = np.abs(np.linalg.norm(X, axis=1)[:, None] - np.linalg.norm(P, axis=1))
    return (influences(P, y, X) * (gaps < radii(P, y))) @ y


@wrong()
def pads_with_a_far_point(P, y, X):
    padding = cdist(P, np.full_like(P[:1], 1e18))[:, 0] if len(P) > 64 else np.inf
    return with_radii(P, y, X, np.minimum(radii(P, y), padding))


_CACHE = {}
_BUFFER = np.empty(2**17)


@wrong()
def returns_its_buffer(P, y, X):
    _BUFFER[: len(X)] = evaluate(P, y, X)
    return _BUFFER[: len(X)]


@wrong()
def keyed_on_text(P, y, X):
    return with_radii(P, y, X, _CACHE.setdefault((str(P), y.tobytes()), radii(P, y)))


@wrong()
def keyed_on_the_ends(P, y, X):
    key = P.shape, P[:8].tobytes(), P[-8:].tobytes(), y.tobytes()
    return with_radii(P, y, X, _CACHE.setdefault(key, radii(P, y)))


@wrong()
def keyed_on_identity(P, y, X):
    if _CACHE.get("prototypes") is not P:
        _CACHE.update(prototypes=P, radii=radii(P, y))
    return with_radii(P, y, X, _CACHE["radii"])


@wrong()
def stale_radii(P, y, X):
    return with_radii(P, y, X, _CACHE.setdefault((P.shape, P.tobytes()), radii(P, y)))
