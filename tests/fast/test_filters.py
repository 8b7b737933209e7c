"""The filters against the plain path, on inputs chosen to strain their error bounds."""

import subprocess
import sys
import tracemalloc
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from soi_verified import NearestNeighbor, SphereClassifier
from soi_verified.fast import boxes, cells, depths, groups, lattice, rulers, spheres
from soi_verified.fast.nearest import integers, lists, sieves
from soi_verified.fast.norms import EUCLIDEAN, NORMS
from soi_verified.oracle import prototypes as prototypes_module
from soi_verified.oracle.blocks import quietly
from soi_verified.oracle.metrics import distance
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.points import Decimals

LISTERS = ("tree", "bytes", "floats")
USUAL_SLAB = rulers._SLAB
norms = st.sampled_from(["euclidean", "euclidean", "manhattan", "chebyshev"])


@pytest.fixture(autouse=True, scope="module")
def small_parts():
    """So that small cases are split into slabs and boxes, as large ones are."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rulers, "_SLAB", 5)
        patch.setattr(rulers, "FEW_DIFFERENCES", 200)
        patch.setattr(lists, "FEW_DIFFERENCES", 20)
        patch.setattr(depths, "_WORTH_SORTING", 5)
        patch.setattr(depths, "_ROOM", 400)
        patch.setattr(boxes, "FEWEST_SPHERES", 5)
        patch.setattr(groups, "FEWEST_SPHERES", 2)
        patch.setattr(groups, "_GROUPS", 2)
        patch.setattr(boxes, "_LEAF_QUERIES", 2)
        patch.setattr(boxes, "_LEAF_PAIRS", 16)
        yield


@st.composite
def clouds(draw):
    """Distinct prototypes with labels, and queries, in some awkward place and scale."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    count, dimension = draw(st.sampled_from([2, 5, 14])), draw(st.sampled_from([1, 2, 3, 13]))
    points = random.normal(size=(count + 12, dimension))
    shape = draw(st.sampled_from(["plain", "grid", "tenths", "islands", "scales", "outlier"]))
    if shape in ("grid", "tenths"):
        points = (points * 2).round() / (10 if shape == "tenths" else 1)
    elif shape == "islands":
        points[::3] += draw(st.sampled_from([1e2, 1e4, 1e7, 1e12]))
    elif shape == "scales":
        points *= 10.0 ** random.integers(-9, 9, size=(len(points), 1))
    elif shape == "outlier":
        points[draw(st.sampled_from([0, -1]))] *= draw(st.sampled_from([1e5, 1e20, 1e40]))
    points += draw(st.sampled_from([0, 0, 1e3, 1e9, 2.0**50]))
    points = np.ldexp(points, draw(st.sampled_from([0, 0, -19, 27, -70, -540, -1060, 520, 860])))
    prototypes = random.permutation(np.unique(points[:count], axis=0))
    if len(prototypes) == 1:
        prototypes = np.vstack([prototypes, np.nextafter(prototypes, np.inf)])
    labels = np.append([1, -1], random.choice([1, -1], len(prototypes) - 2))
    return prototypes, labels, np.vstack([points[count:], prototypes[:2]])


def as_text(floats):
    """The shortest decimals that round to these floats, which mostly differ from them."""
    return Decimals(floats, lambda row: list(map(repr, floats[row].tolist())))


def bisect(side, start, end):
    """Points on either side of a boundary between two points, a float apart in each coordinate."""
    first = side(start)
    for _ in range(130):
        middle = start + (end - start) / 2
        if (middle == start).all() or (middle == end).all():
            break
        start, end = (middle, end) if side(middle) == first else (start, middle)
    return np.array([start, end])


def never(totals):
    return np.zeros(totals.low.shape[1], bool)


def sign_shows(totals):
    return (totals.lower >= 0) | (totals.upper < 0)


def every_stage(model, queries):
    """What each stage alone says, whether or not a plan would use it."""
    points = model._prototypes.read(queries)
    if (fast := model._spheres._filter(points)) is None:
        return []
    placed = quietly(fast.ruler.place, points)
    tables = [fast._from_tables, *(stage for stage, _ in quietly(lambda: fast._cheap_tables))]
    results = [quietly(stage, placed) for stage in tables]
    for dtype in (np.float32, np.float64) if fast.ruler.rule is EUCLIDEAN else ():
        screen = fast._in(dtype)
        results += [quietly(stage, placed) for stage in (screen.rough, screen.coarse, screen.fine)]
        results.append(quietly(fast._from_pairs, screen, placed))
        results += [quietly(screen.scattered, test, placed) for test in (never, sign_shows)]
    for test in (never, sign_shows) if fast.ruler.dimension <= 3 else ():
        grid = cells.Grid(fast.ruler, fast._shells, test)
        for asked in (0, 2000, 200_000):
            grid = quietly(grid.refined, asked)
            results += [quietly(grid.totals, placed), quietly(fast._from_lists, grid, placed)]
    if grouped := quietly(lambda: fast._groups):
        results.append(quietly(grouped.totals, placed))
    return results


@settings(max_examples=150)
@given(clouds(), norms, st.booleans(), st.booleans())
def test_spheres_agree_down_to_adjacent_floats(cloud, metric, text_prototypes, text_queries):
    prototypes, labels, queries = cloud
    given_as = as_text(prototypes) if text_prototypes else prototypes
    fast, plain = (SphereClassifier(given_as, labels, metric, filtered=f) for f in (True, False))
    boundary = bisect(lambda x: fast.predict([x])[0], *prototypes[:2])
    beyond = prototypes[1] + 4 * np.ptp(prototypes, axis=0).sum()
    edge = bisect(lambda x: fast.uncovered([x])[0], prototypes[1], beyond)
    queries = np.vstack([queries, boundary, edge])
    queries = as_text(queries) if text_queries else queries
    values = plain.discriminants(queries)
    assert fast.radii == plain.radii
    assert fast.discriminants(queries) == values
    assert fast.predict(queries).tolist() == [1 if f >= 0 else -1 for f in values]
    assert fast.uncovered(queries).tolist() == plain.uncovered(queries).tolist()
    enclosures = [(totals.lower, totals.upper) for totals in every_stage(fast, queries)]
    below, above = np.transpose([f.enclose() for f in values])
    for lower, upper in [*enclosures, fast.enclose(queries), fast.enclose(queries, width=0.1)]:
        assert (lower <= below).all() and (above <= upper).all()


@pytest.mark.parametrize("name", ["manhattan", "chebyshev"])
@pytest.mark.parametrize("dimension", [1, 8, 21])
def test_a_lattice_keeps_its_word_when_every_coordinate_rounds_one_way(name, dimension):
    prototypes, queries = (
        np.tile(np.array(steps)[:, None], dimension)
        for steps in ([0, 5400, 7.4999, 7.5001], [9.4999, 9.5001, -2700.4, 8100.4, 8100.6, -1e9])
    )
    ruler = rulers.NormRuler(NORMS[name], prototypes, None, rounded=False)
    rounded = lattice.Lattice(ruler)
    snapped, far = rounded.snap(queries)
    measured, true = rounded.table(snapped, rulers.ALL), ruler.table(queries, rulers.ALL)
    room = rounded.relative * measured + rounded.blur[:, None]
    assert far.tolist() == [False] * 4 + [True] * 2
    assert (measured - room <= true).all() and (true <= measured + room)[:, ~far].all()
    assert (abs(measured - true) / room)[:, ~far].max() > 0.99


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev"])
@pytest.mark.parametrize("dimension", [2, 7, 40])
@pytest.mark.parametrize("mixed", [False, True])
def test_every_plan_on_many_queries(metric, dimension, mixed, monkeypatch):
    monkeypatch.setattr(boxes, "_LEAF_PAIRS", 2**14)
    monkeypatch.setattr(depths, "_CHUNK", 64)
    monkeypatch.setattr(depths, "_BATCH", 500)
    monkeypatch.setattr(spheres, "_MANY", 64)
    random = np.random.default_rng(dimension)
    labels = np.resize([1, -1], 150)
    prototypes = random.normal(size=(150, dimension)) + (0 if mixed else 3 * labels[:, None])
    queries = prototypes[random.integers(150, size=3000)] * random.random((3000, 1))
    queries[::50, 0] *= 9
    model = SphereClassifier(prototypes, labels, metric)
    radii = np.array(list(map(float, model.radii)))
    distances = cdist(queries, prototypes, metric)
    nearest = NearestNeighbor(prototypes, labels, metric).nearest(queries)
    assert nearest.tolist() == distances.argmin(axis=1).tolist()
    values = (1 - distances / radii).clip(0) @ labels
    assert model.predict(queries).tolist() == np.where(values >= 0, 1, -1).tolist()
    assert model.uncovered(queries).tolist() == (distances >= radii).all(axis=1).tolist()
    for width, most in [(None, 1e-9), (0.1, 0.1)]:
        lower, upper = model.enclose(queries, width=width)
        assert (lower - 1e-13 <= values).all() and (values <= upper + 1e-13).all()
        assert (upper - lower < most * (np.maximum(1, abs(values)) if width else 1)).all()
    assert model.margin_error(queries, np.ones(3000), 0.25) == F(int((values < 0.25).sum()), 3000)
    assert float(model.sample_margin(queries, np.ones(3000))) == pytest.approx(values.min())


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev"])
@pytest.mark.parametrize("scales", [[1], [1, 1], [300, 1], [1, 0, 3]])
@pytest.mark.parametrize("offset", [0, 2.0**38])
def test_cells_hold_out_to_their_corners(metric, scales, offset):
    random = np.random.default_rng(len(scales))
    prototypes = np.unique(random.normal(size=(60, len(scales))) * scales + offset, axis=0)
    labels = np.where(prototypes[:, 0] - offset > random.normal(size=len(prototypes)), 1, -1)
    model = SphereClassifier(prototypes, labels, metric)
    fast = model._spheres._filter(model.prototypes)
    grid = cells.Grid(fast.ruler, fast._shells, sign_shows).refined(50_000)
    steps = random.integers(np.subtract(grid._numbers.shape, 1), size=(4000, len(scales)))
    corners = grid._corner + steps * grid._steps
    queries = np.nextafter(corners, random.choice([-np.inf, np.inf], corners.shape))
    radii = np.array(list(map(float, model.radii)))
    influences = (1 - cdist(queries, prototypes, metric) / radii).clip(0)
    true = np.array([influences[:, labels == side].sum(axis=1) for side in (1, -1)])
    for low, high in (grid.totals(queries), fast._from_lists(grid, queries)):
        assert (low <= true + 1e-12).all() and (true <= high + 1e-12).all()
    assert sign_shows(grid.totals(queries)).mean() > 0.2


@settings(max_examples=150)
@given(clouds(), norms | st.just("cosine"), st.booleans(), st.sampled_from(LISTERS), st.data())
def test_neighbors_agree_down_to_adjacent_floats(cloud, metric, text, lister, data):
    points, _, queries = cloud
    if metric == "cosine":
        points[~points.any(axis=1)], queries[~queries.any(axis=1)] = 1, 1
    k = data.draw(st.integers(1, len(points)))
    points = np.vstack([points, points[:2], points[:1]])
    with pytest.MonkeyPatch.context() as patch:
        prefer(lister, patch)
        read = as_text if text else np.asarray
        fast, plain = (NearestNeighbor(read(points), None, metric, filtered=f) for f in (1, 0))
        queries = np.vstack([queries, np.full(points.shape[1], 1e308)])
        if metric != "cosine" or points.shape[1] > 3:
            queries = np.vstack([queries, bisect(lambda x: fast.nearest([x])[0], *points[:2])])
        order = plain.nearest(read(queries), k)
        assert fast.nearest(read(queries), k).tolist() == order.tolist()
        assert fast.nearest(read(queries)).tolist() == order[:, 0].tolist()
        assert list(map(fast.ties, queries[-4:])) == list(map(plain.ties, queries[-4:]))


def prefer(lister, patch):
    """Make small cases take the ways that large ones do."""
    patch.setattr(prototypes_module, "_LONG", 3)
    patch.setattr(prototypes_module, "_SAMPLE", 1)
    if lister == "tree":
        patch.setattr(lists, "_TREE_POINTS", 0)
    if lister == "bytes":
        patch.setattr(integers, "DIMENSIONS", range(2**16))
        for least in ("_BYTE_POINTS", "_BYTE_QUERIES", "_BYTE_WORK"):
            patch.setattr(lists, least, 0)


def embeddings(kind, count, dimension, random):
    points = random.normal(size=(count, dimension))
    if kind == "clusters":
        points += 30 * random.normal(size=(5, dimension))[np.arange(count) * 5 // count]
    elif kind == "heavy":
        points *= random.lognormal(size=(count, 1)) * random.lognormal(size=dimension)
    elif kind == "pixels":
        return (points * 2 + 9).clip(1, 255).astype(np.uint8)
    return points.astype(np.float32)


@pytest.mark.parametrize("metric", ["cityblock", "chebyshev"])
def test_top_k_over_many_chunks_of_a_lattice(metric, monkeypatch):
    prefer("floats", monkeypatch)
    monkeypatch.setattr(sieves, "_KEPT_BYTES", 100_000)
    rows = embeddings("clusters", 7061, 24, np.random.default_rng(0))
    points, queries = rows[60:], np.vstack([rows[::120], 9 * rows[:3]])
    expected = cdist(queries, points, metric).argsort(axis=1, kind="stable")[:, :10]
    assert NearestNeighbor(points, None, metric).nearest(queries, 10).tolist() == expected.tolist()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_a_model_keeps_little_more_than_its_points(metric, monkeypatch):
    prefer("floats", monkeypatch)
    monkeypatch.setattr(rulers, "_SLAB", USUAL_SLAB)
    monkeypatch.setattr(sieves, "_KEPT_BYTES", 100_000)
    points = embeddings("normal", 3000, 1024, np.random.default_rng(0))
    labels = np.where(np.arange(3000) < 3, -1, 1)
    tracemalloc.start()
    models = SphereClassifier(points, labels, metric), NearestNeighbor(points, labels, metric)
    for model in models:
        model.predict(points[:8] / 2)
    models[0].enclose(points[:8] / 2)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 2.4 * points.nbytes


@pytest.mark.parametrize("lister", ["bytes", "floats"])
@pytest.mark.parametrize("kind", ["normal", "clusters", "heavy", "pixels"])
@pytest.mark.parametrize("k", [1, 10, 200])
def test_top_k_over_many_chunks(lister, kind, k, monkeypatch):
    prefer(lister, monkeypatch)
    monkeypatch.setattr(rulers, "_SLAB", USUAL_SLAB)
    monkeypatch.setattr(sieves, "_KEPT_BYTES", 100_000)
    rows = embeddings(kind, 7061, 24, np.random.default_rng(k))
    points, queries = rows[60:], rows[::120]
    squares = cdist(queries, points, "sqeuclidean")
    expected = squares.argsort(axis=1, kind="stable")[:, :k]
    model = NearestNeighbor(points)
    assert model.nearest(queries, k).tolist() == expected.tolist()
    assert model.nearest(queries[:2], k).tolist() == expected[:2].tolist()


@pytest.mark.parametrize("kind", ["normal", "heavy", "pixels", "one way"])
def test_bytes_never_overstate_a_distance(kind):
    random = np.random.default_rng(0)
    rows = embeddings(kind, 300, 40, random).astype(float)
    if kind == "one way":
        # Each rounding points along the other row, by the share at which the bound is tight.
        signs = random.choice([-1, 1], (300, 1))
        rows = signs * np.vstack([np.full((100, 40), 54.499), np.full((200, 40), 32.499)])
        rows[:100, 0], rows[100:, 0], rows[100:260] = 63, 127, 0
    ruler = rulers.NormRuler(EUCLIDEAN, rows[100:], None, rounded=False)
    sieve = integers.ByteSieve(ruler, np.arange(200), sieves.Shelf())
    [which] = sieve.which
    run = sieve.prepare(rows[:100], chunk := sieve.make(which))
    lows = run.lows(chunk, run.table(chunk), np.s_[:, None], rulers.ALL) + run.shifts
    room = cdist(rows[100:][which.ravel()], rows[:100], "sqeuclidean") - lows
    assert room.min() >= 0
    if kind == "one way":
        assert room[which.ravel() >= 160].min() < room[which.ravel() >= 160].max() / 8


def test_a_bad_guess_changes_no_result(monkeypatch):
    prefer("bytes", monkeypatch)
    monkeypatch.setattr(integers, "_WALK", -8)
    rows = embeddings("normal", 3200, 32, np.random.default_rng(0))
    expected = cdist(rows[:200], rows[200:]).argsort(axis=1)[:, :5]
    assert NearestNeighbor(rows[200:]).nearest(rows[:200], 5).tolist() == expected.tolist()


def test_without_the_extra_floats_do_the_work(monkeypatch):
    prefer("bytes", monkeypatch)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr(integers, "session", integers.session.__wrapped__)
    assert NearestNeighbor(np.eye(30)).nearest(np.eye(30)[[4]], 2).tolist() == [[4, 0]]


def test_the_extra_is_exact_here_and_leaves_no_identifier(tmp_path):
    script = "from soi_verified.fast.nearest.integers import session; assert session()"
    subprocess.run([sys.executable, "-c", script], env={"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chebyshev"])
@pytest.mark.parametrize(("dimension", "side"), [(2, 40), (4, 5), (16, 2)])
def test_neighbors_on_grids(metric, dimension, side):
    random = np.random.default_rng(0)
    points, queries = (random.integers(side, size=(n, dimension)) for n in (1901, 1030))
    order = cdist(queries, points, metric).argsort(axis=1, kind="stable")
    model = NearestNeighbor(points, metric=metric)
    assert model.nearest(queries).tolist() == order[:, 0].tolist()
    assert model.nearest(queries, 3).tolist() == order[:, :3].tolist()


def sparse_rows(count, random, dtype=float, order=2):
    rows = np.zeros((count, 160))
    columns = random.integers(160, size=(count, 2))
    np.put_along_axis(rows, columns, random.integers(1, 6, columns.shape), axis=1)
    return (rows / np.linalg.norm(rows, order, axis=1, keepdims=True)).astype(dtype)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "cosine"])
def test_neighbors_of_sparse_unit_rows(metric):
    rows = sparse_rows(126, np.random.default_rng(0))
    fast, plain = (NearestNeighbor(rows[6:], None, metric, filtered=f) for f in (1, 0))
    assert fast.nearest(rows[:6], 5).tolist() == plain.nearest(rows[:6], 5).tolist()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_spheres_of_sparse_unit_rows(metric, dtype):
    rows = sparse_rows(44, np.random.default_rng(1), dtype, NORMS[metric].order)
    queries = np.vstack([rows[10:], np.nextafter(rows[14:20], 0, dtype=dtype)])
    labels = np.resize([1, -1], 14)
    fast, plain = (SphereClassifier(rows[:14], labels, metric, filtered=f) for f in (1, 0))
    values = plain.discriminants(queries)
    assert any(0 < abs(value) < 1e-6 for value in values) and 0 in values
    assert fast.discriminants(queries) == values
    assert fast.predict(queries).tolist() == [1 if value >= 0 else -1 for value in values]


def test_sparse_unit_rows_seldom_need_a_root(monkeypatch):
    rows, roots, root = sparse_rows(440, np.random.default_rng(0)), [], Exact.sqrt
    monkeypatch.setattr(Exact, "sqrt", lambda value: roots.append(value) or root(value))
    SphereClassifier(rows[:40], np.resize([1, -1], 40)).predict(rows[40:])
    assert len(roots) < 400


@pytest.mark.parametrize("kind", [np.int64, np.uint64, object])
def test_a_far_cluster_of_integers_is_still_filtered(kind):
    random = np.random.default_rng(0)
    points, queries = (
        random.permutation(400).reshape(-1, 2)[:30],
        random.integers(400, size=(99, 2)),
    )
    labels = np.resize([1, -1], 30)
    offset = {np.int64: -(2**62) - 200, np.uint64: 2**63 - 200, object: 10**40}[kind]
    far_points, far_queries = ((x.astype(object) + offset).astype(kind) for x in (points, queries))
    near, far = SphereClassifier(points, labels), SphereClassifier(far_points, labels)
    assert np.allclose(far.enclose(far_queries), near.enclose(queries), rtol=0, atol=1e-12)
    assert far.predict(far_queries).tolist() == near.predict(queries).tolist()
    assert far.uncovered(np.int8([[0, 0]])).all() and len(every_stage(far, far_queries)) > 2


def test_underflow_does_not_put_a_point_on_the_grid():
    big = 2.0**900
    assert NearestNeighbor([-big, big], [0, 1]).nearest([5e-324, 0, -5e-324]).tolist() == [1, 0, 0]
    assert SphereClassifier([-big, big], [1, -1]).predict([5e-324, 0]).tolist() == [-1, 1]
    assert NearestNeighbor([big, 5e-324, 1e-323], range(3)).nearest([1e-323]).tolist() == [2]


@pytest.mark.parametrize("big", [1.7e308, 10**400], ids=["float", "integer"])
def test_numbers_at_and_past_the_largest_float(big):
    assert SphereClassifier([-big, big], [1, -1]).predict([-1, 0, 1]).tolist() == [1, 1, -1]
    assert NearestNeighbor([0, 1], [0, 1]).nearest([big, -big]).tolist() == [1, 0]


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("grid", [False, True])
def test_exact_arithmetic_is_seldom_needed(offset, grid, monkeypatch):
    random = np.random.default_rng(0)
    places = random.choice(900, 200, replace=False)
    points, queries = np.column_stack(np.divmod(places, 30)), random.random((20_000, 2)) * 30
    queries = queries.round() if grid else queries
    monkeypatch.setattr(boxes, "_LEAF_PAIRS", 2**16)
    roots, root = [], Exact.sqrt
    monkeypatch.setattr(Exact, "sqrt", lambda value: roots.append(value) or root(value))
    labels = random.choice([1, -1], 200)
    SphereClassifier(points + offset, labels).predict(queries + offset)
    NearestNeighbor(points + offset, labels).nearest(queries + offset)
    assert len(roots) <= (200 if grid else 0)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize(("count", "dimension"), [(1500, 4096), (25_000, 2)])
def test_enclosures_stay_narrow_in_many_deep_spheres(metric, count, dimension, monkeypatch):
    monkeypatch.setattr(rulers, "_SLAB", USUAL_SLAB)
    random = np.random.default_rng(0)
    prototypes = random.random((count, dimension))
    prototypes[0] += 4
    model = SphereClassifier(prototypes, [-1] + [1] * (count - 1), metric)
    lower, upper = model.enclose(random.random((3, dimension)))
    assert lower.min() > count / 2 and (upper - lower).max() < 1e-9


@pytest.mark.parametrize("slab", [5, USUAL_SLAB])
@pytest.mark.parametrize("name", ["euclidean", "manhattan", "chebyshev"])
def test_a_ruler_keeps_its_word_when_every_addition_rounds_one_way(name, slab, monkeypatch):
    monkeypatch.setattr(rulers, "_SLAB", slab)
    # Beside 1, each small term is just too small to count, or just large enough to count twice.
    small = np.array([0.999, 1.001])[:, None] * 2.0**-53 / np.array([1, slab])[:, None, None]
    queries = np.tile(small.reshape(-1, 1) ** (0.5 if name == "euclidean" else 1), 700)
    queries[:, 0] = 1
    ruler = rulers.NormRuler(NORMS[name], np.zeros((1, 700)), None, rounded=False)
    rows = np.arange(len(queries))
    for measured in (ruler.table(queries, slice(None))[0], ruler.pairs(queries, rows, rows * 0)):
        for query, length in zip(queries, measured, strict=True):
            error = abs(distance(query, np.zeros(700), name) - length)
            assert error <= (ruler.relative - 8 * 2.0**-53) * length


def test_enclosures_stay_narrow_in_a_few_small_spheres():
    model = SphereClassifier(["1", "50.00001", "50.00002"], [1, 1, -1])
    lower, upper = model.enclose(["2", "50.000012"])
    assert lower[1] <= F(3, 5) + F(8, 49_000_020) <= upper[1]
    assert (upper - lower).max() < 1e-9


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_long_sums_that_round_one_way(metric):
    model = SphereClassifier([0] * 4000 + [1], [1] * 4000 + [-1], metric)
    queries = -np.random.default_rng(0).random(200) / 4
    below, above = np.transpose([(4000 * (1 + Exact(x))).enclose() for x in queries])
    for totals in every_stage(model, queries):
        assert (totals.lower <= below).all() and (above <= totals.upper).all()
    lower, upper = model.enclose(queries)
    assert (upper - lower).max() < 1e-9
