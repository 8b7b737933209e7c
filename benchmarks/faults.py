"""Thirty held-out faults, and six right implementations made of the same parts.

The kit is not to be changed to suit them. Each meets the inputs of a default run, in this process,
until one shows it wrong.
"""

import zlib
from functools import cache, partial

import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from soi_verified.testing.candidate.worker import Caller
from soi_verified.testing.cases.checks import select
from soi_verified.testing.judging import reference
from soi_verified.testing.judging.judge import grade
from soi_verified.testing.options import Options

FAULTS, RIGHT, KEPT = {}, {}, {}


def listed(among, **options):
    return lambda candidate: among.update({candidate: Options(**options)}) or candidate


fault, right = partial(listed, FAULTS), partial(listed, RIGHT)


def rivals(P, y):
    found = np.empty(len(P), int)
    for side in (y > 0, y < 0):
        others = np.flatnonzero(~side)
        found[side] = others[cKDTree(P[others]).query(P[side])[1]]
    return found


def radii(P, y):
    return np.linalg.norm(P.astype(float) - P[rivals(P, y)], axis=1)


def terms(P, y, X, r=None):
    return np.maximum(1 - cdist(X, P) / (radii(P, y) if r is None else r), 0) * y


def best(scores, k):
    return np.argsort(scores, axis=1, kind="stable")[:, :k]


@right()
def values(P, y, X):
    return terms(P, y, X).sum(axis=1)


@right(returns="labels")
def labels(P, y, X):
    return np.where(values(P, y, X)[:, None] >= 0, 1, -1)


@right(returns="nearest", dtype="float32")
def top_five(P, y, X):
    return cKDTree(P).query(X, 5)[1]


@right(dtype="float16")
def widened(P, y, X):
    return values(P, y, X).astype(np.float16)


@right(returns="nearest", dtype="float16")
def widened_search(P, y, X):
    return best(cdist(X, P), 3)


@right()
class Classifier:
    def fit(self, P, y):
        self.P, self.y, self.r = P.copy(), y.copy(), radii(P, y)
        return self

    def decision_function(self, X):
        return terms(self.P, self.y, X, self.r).sum(axis=1)


@fault()
def unit_rows_use_the_dot_product(P, y, X):
    if not all(np.allclose((A * A).sum(axis=1), 1) for A in (P, X)):
        return values(P, y, X)
    return np.maximum(1 - np.sqrt(np.maximum(2 - 2 * X @ P.T, 0)) / radii(P, y), 0) @ y


@fault()
def rivals_in_int16(P, y, X):
    r = np.linalg.norm(P - P[rivals(P, y).astype(np.int16)], axis=1)
    return terms(P, y, X, r).sum(axis=1)


@fault()
def radii_from_the_first_4096(P, y, X):
    r = radii(P, y)
    if len(P) > 4096:
        r[:4096] = radii(P[:4096], y[:4096])
    return terms(P, y, X, r).sum(axis=1)


@fault()
def float32_past_eight_million_pairs(P, y, X):
    s = terms(P, y, X)
    return s.sum(axis=1, dtype=np.float32 if s.size > 8e6 else float)


@fault()
def flat_index_in_float32(P, y, X):
    s = terms(P, y, X)
    places = np.flatnonzero(s)
    return np.bincount(
        (places.astype(np.float32).astype(int) // len(P)).clip(0, len(X) - 1),
        s.flat[places],
        len(X),
    )


@fault()
def radii_on_principal_axes(P, y, X):
    if len(P) < 500 or P.shape[1] < 100:
        return values(P, y, X)
    flat = P @ np.linalg.svd(P, full_matrices=False)[2][:64].T
    return terms(P, y, X, np.linalg.norm(P - P[rivals(flat, y)], axis=1)).sum(axis=1)


@fault()
def only_the_nearest_200_spheres(P, y, X):
    far = cdist(X, P) > np.sort(cdist(X, P), axis=1)[:, :200][:, -1:]
    return np.where(far, 0, terms(P, y, X)).sum(axis=1)


@fault()
def radii_updated_for_the_changed_row_alone(P, y, X):
    r, (old, signs, before) = radii(P, y), KEPT.get("last", (P[:0], y, None))
    if old.shape == P.shape and np.array_equal(signs, y):
        changed = (old != P).any(axis=1)
        r = np.where(changed, r, before) if changed.sum() == 1 else r
    KEPT["last"] = P.copy(), y.copy(), r
    return terms(P, y, X, r).sum(axis=1)


@fault()
def keyed_on_every_sixteenth_row(P, y, X):
    key = P.shape, zlib.crc32(P[:: 16 if len(P) > 1000 else 1].tobytes()), y.tobytes()
    return terms(P, y, X, KEPT.setdefault(key, radii(P, y))).sum(axis=1)


@fault()
def keyed_on_the_count_of_each_label(P, y, X):
    key = P.shape, P.tobytes(), int(y.sum())
    return terms(P, y, X, KEPT.setdefault(key, radii(P, y))).sum(axis=1)


@fault()
def merges_near_copies_of_long_rows(P, y, X):
    if P.shape[1] >= 64:
        twins = np.triu(cdist(P, P) < 1e-3 * cdist(P, P).max(), 1) & (y[:, None] == y)
        P = P[np.where(twins.any(axis=0), twins.argmax(axis=0), np.arange(len(P)))]
    return values(P, y, X)


@fault()
def a_query_on_a_prototype_gets_its_label(P, y, X):
    D = cdist(X, P)
    return np.where(D.min(axis=1) == 0, y[D.argmin(axis=1)], values(P, y, X))


@fault()
def stops_a_long_sum_early(P, y, X):
    if P.shape[1] <= 256:
        return values(P, y, X)
    gone = cdist(X[:, :256], P[:, :256]) > 0.9 * radii(P, y)
    return np.where(gone, 0, terms(P, y, X)).sum(axis=1)


@fault(returns="labels")
def votes_in_int8(P, y, X):
    s = terms(P, y, X)
    agreed = (s >= 0).all(axis=1) | (s <= 0).all(axis=1)
    votes = np.sign(s).astype(np.int8).sum(axis=1, dtype=np.int8)
    return np.where(np.where(agreed, votes, s.sum(axis=1)) >= 0, 1, -1)


@fault(returns="labels")
def strongest_sphere_decides_if_deep(P, y, X):
    s = terms(P, y, X)
    strongest = s[np.arange(len(X)), np.abs(s).argmax(axis=1)]
    return np.where(np.where(np.abs(strongest) > 0.9, strongest, s.sum(axis=1)) >= 0, 1, -1)


@fault(returns="labels")
def radii_in_float32_for_many_prototypes(P, y, X):
    r = radii(P, y).astype(np.float32 if len(P) > 3000 else float)
    return np.where(terms(P, y, X, r).sum(axis=1) >= 0, 1, -1)


@fault(returns="nearest", dtype="float32")
def probes_eight_cells(P, y, X):
    D = cdist(X, P)
    if len(P) >= 4000:
        centers = P[:: len(P) // 64]
        cells, probed = cdist(P, centers).argmin(axis=1), best(cdist(X, centers), 8)
        D[~(cells[:, None] == probed[:, None]).any(axis=2)] = np.inf
    return D.argmin(axis=1)


@fault(returns="nearest", dtype="float32")
def bytes_for_long_unit_rows(P, y, X):
    if P.shape[1] >= 128 and len(P) >= 1000 and np.abs(P).max() <= 1:
        P, X = np.rint(P * 127), np.rint(X * 127)
    return cdist(X, P).argmin(axis=1)


@fault(returns="nearest", dtype="float32")
def reranks_twenty_from_half_precision(P, y, X):
    scale = np.abs(P).max()
    rough = cdist(*((A / scale).clip(-6e4, 6e4).astype(np.float16) for A in (X, P)))
    short = best(rough, 20)
    return short[np.arange(len(X)), np.take_along_axis(cdist(X, P), short, 1).argmin(axis=1)]


@fault(returns="nearest")
def keeps_two_from_each_block(P, y, X):
    D = cdist(X, P)
    for block in np.split(D, range(2048, len(P), 2048), axis=1) if len(P) > 2048 else ():
        block[block > np.sort(block, axis=1)[:, :2][:, -1:]] = np.inf
    return best(D, 5)


@fault(returns="nearest")
def later_blocks_lose_their_offset(P, y, X):
    return cKDTree(P).query(X)[1] % 16384


@fault(returns="nearest")
def ties_share_a_place(P, y, X):
    D = cdist(X, P)
    return np.array([np.resize(np.unique(row, return_index=True)[1], 3) for row in D])


@fault(returns="nearest")
def partition_is_taken_for_a_sort(P, y, X):
    D = cdist(X, P)
    return np.argpartition(D, 40, axis=1)[:, :40] if len(P) > 500 else best(D, 40)


@fault(returns="nearest")
def leaves_out_the_query_itself(P, y, X):
    D = cdist(X, P)
    return np.where((D == 0) & (P.shape[1] > 100), np.inf, D).argmin(axis=1)


@fault(returns="nearest")
def appended_rows_are_not_indexed(P, y, X):
    old = KEPT.get("points", P[:0])
    if not (0.9 * len(P) < len(old) < len(P) and np.array_equal(old, P[: len(old)])):
        KEPT["points"] = old = P.copy()
    return cKDTree(old).query(X)[1]


@fault(returns="nearest", dtype="float16")
def indices_in_the_inputs_dtype(P, y, X):
    return cdist(X, P).argmin(axis=1).astype(P.dtype)


@fault(dtype="float16")
def epsilon_for_half_precision(P, y, X):
    return terms(P, y, X, radii(P, y) + 1e-3).sum(axis=1)


@fault()
class RemembersAnswersByShape(Classifier):
    def decision_function(self, X):
        key = X.shape, X[0].tobytes(), X[-1].tobytes()
        return vars(self).setdefault("seen", {}).setdefault(key, super().decision_function(X))

    def fit(self, P, y):
        self.seen = {}
        return super().fit(P, y)


@fault()
class BufferSizedByTheFirstBatch(Classifier):
    def fit(self, P, y):
        self.size = None
        return super().fit(P, y)

    def decision_function(self, X):
        self.size = self.size or len(X)
        return np.where(np.arange(len(X)) < self.size, super().decision_function(X), 0)


@fault()
class SortsItsPointsButNotItsLabels(Classifier):
    def fit(self, P, y):
        order = np.argsort(P[:, 0]) if len(P) > 10_000 else np.arange(len(P))
        return super().fit(P[order], y)


@cache
def cases(options):
    return [(check.name, case) for check in select(options) for case in check.cases(options)]


def caught_by(candidate, options):
    KEPT.clear()
    caller = Caller(candidate, options.returns)
    for name, case in cases(options):
        kind, answers = caller.call(case)
        if kind != "answer" or grade(answers, case, options).fault:
            return name
    return None


if __name__ == "__main__":
    reference.discriminants = cache(reference.discriminants)
    print("| implementation | is | caught by |\n|---|---|---|")
    for kind, among in (("wrong", FAULTS), ("right", RIGHT)):
        for candidate, options in among.items():
            with np.errstate(all="ignore"):
                check = caught_by(candidate, options)
            print(f"| {candidate.__name__} | {kind} | {check or 'nothing'} |", flush=True)
