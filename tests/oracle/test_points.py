import pickle
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pandas as pd
import polars as pl
import pytest
from flint import fmpq
from scipy.sparse import csr_array

from soi_verified import InputError, NearestNeighbor, SphereClassifier
from soi_verified.oracle.numbers.rationals import to_fraction
from soi_verified.oracle.points import Decimals, read_coordinates, read_objects

ODD = 2**53 + 1


class Tensor:
    """As much of a PyTorch tensor as the oracle uses. NumPy cannot read it while it is attached."""

    def __init__(self, cells, attached=True):
        self.cells, self.attached = cells, attached

    def detach(self):
        return Tensor(self.cells, attached=False)

    def numpy(self, *, force=False):
        assert (force or not self.attached) and self.cells.dtype != np.float16
        return self.cells

    def float(self):
        return Tensor(self.cells.astype(np.float32), self.attached)

    def element_size(self):
        return self.cells.itemsize

    def is_floating_point(self):
        return self.cells.dtype.kind == "f"

    def __array__(self, dtype=None, copy=None):
        raise RuntimeError("it requires grad")


def decimals(rows):
    return Decimals(np.array(rows, float), lambda i: rows[i])


@pytest.mark.parametrize(
    ("data", "row", "rounded"),
    [
        ([[ODD, 0.5]], [ODD, 0.5], True),
        ([[-ODD, 0.5]], [-ODD, 0.5], True),
        ([[2**64 - 1, -1]], [2**64 - 1, -1], True),
        ([["0.1", 0.1]], [F(1, 10), F(0.1)], True),
        ([[F(1, 3), Decimal("0.1")]], [F(1, 3), F(1, 10)], True),
        ([[1, 0.5]], [1, 0.5], False),
        (np.array([[ODD, 1]]), [ODD, 1], True),
        (np.array([[ODD - 2, 1]]), [ODD - 2, 1], False),
        (np.array([[2**64 - 1]], np.uint64), [2**64 - 1], True),
        (np.array([[1e300]]), [F(1e300)], False),
        (np.array([[True, False]]), [1, 0], False),
        (np.array([[0.1]], np.float16), [F(819, 8192)], False),
        (np.array([[0.1]], ">f4"), [F(13421773, 2**27)], False),
        (pd.DataFrame({"a": [ODD], "b": [0.5]}), [ODD, 0.5], True),
        (pd.DataFrame({"dtype": [ODD], "detach": [0.5], "toarray": [1]}), [ODD, 0.5, 1], True),
        (pd.DataFrame({"a": [True], "b": pd.array([2], "Int64"), "c": [0.5]}), [1, 2, 0.5], False),
        (pl.DataFrame({"a": [Decimal("0.1")], "b": [0.5]}), [F(1, 10), 0.5], True),
        (pl.DataFrame({"a": [ODD], "b": [0.5]}), [ODD, 0.5], True),
        (pl.DataFrame({"a": [2**100 + 1]}, {"a": pl.Int128}), [2**100 + 1], True),
        ([[np.array(ODD), 0.5]], [ODD, 0.5], True),
        (([0.5], Tensor(np.array([0.1]))), [0.5], False),
        (Tensor(np.array([[0.5]], np.float16)), [0.5], False),
        ([Tensor(np.array([0.1]))], [F(0.1)], False),
        (Tensor(np.array([[ODD]])), [ODD], True),
        (decimals([["0.1", "2"]]), [F(1, 10), 2], True),
    ],
)
def test_nothing_is_rounded(data, row, rounded):
    points = read_coordinates(data, "points")
    assert list(map(to_fraction, points[0])) == row
    assert points.floats()[0].tolist() == list(map(float, row))
    assert points.rounded == rounded
    assert points.frozen()[0] == points[0]


@pytest.mark.skipif(np.finfo(np.longdouble).nmant <= 52, reason="long double is double here")
def test_long_doubles():
    half = np.longdouble(0.5)
    queries = np.array([half, half + np.longdouble(2) ** -60, np.longdouble(10) ** 400])
    assert SphereClassifier([0, 1], [1, -1]).predict(queries).tolist() == [1, -1, 1]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([[0, 0], [1, np.nan]], "prototypes, row 1, column 1: NaN is not a finite"),
        ([[0, 0], [np.inf, 1]], "prototypes, row 1, column 0: inf is not a finite"),
        ([[0, 0], [1, None]], "row 1, column 1: None is not a real number"),
        ([[0, "1e999999999"], [1, 1]], "row 0, column 1: .* digits"),
        ([[0, 0], [1]], "ragged: row 1 has length 1, but row 0 has 2"),
        ([[0, 0], 1], "ragged: row 1 has length 1"),
        ([[0, 0], [1, [1]]], "ragged: each row must be a flat list"),
        ([[], []], r"rows of numbers, but the shape is \(2, 0\)"),
        (np.zeros((2, 2, 2)), "rows of numbers"),
        (3, "rows of numbers"),
        ([1j, 2], "real numbers, not complex128"),
        (np.array([1, 2], "datetime64[s]"), "real numbers, not datetime64"),
        (np.ma.array([[1], [2]], mask=[[0], [1]]), "row 1: a value is masked"),
        ([[1], np.ma.array([2], mask=[1])], "row 1: a value is masked"),
        (pl.DataFrame({"a": [1, 2], "b": pl.Series([1, 2], dtype=pl.Date)}), "column 1 must hold"),
        ([[Tensor(np.array(1))], [2]], "prototypes: it requires grad"),
        (csr_array(np.eye(2)), "sparse"),
    ],
)
def test_bad_points_are_named(data, message):
    with pytest.raises(InputError, match=message):
        SphereClassifier(data, [1, -1])


def test_bad_queries_are_named():
    model = SphereClassifier([[0, 0], [1, 1]], [1, -1])
    queries = np.zeros((200_000, 2))
    for row in (150_001, 0):
        queries[row, 1] = np.nan
        with pytest.raises(InputError, match=f"queries, row {row}, column 1: NaN"):
            model.predict(queries)
    with pytest.raises(
        InputError, match=r"queries have dimension 3, but prototypes have dimension 2$"
    ):
        model.predict([[0, 0, 0]])
    with pytest.raises(InputError, match="put a single point in a list"):
        model.predict([0, 0])


def test_masks_are_never_dropped():
    masked = np.ma.array([1, -1], mask=[0, 1])
    with pytest.raises(InputError, match="queries, row 0: a value is masked"):
        SphereClassifier([[0, 0], [1, 1]], [1, -1]).discriminant(masked)
    with pytest.raises(InputError, match="labels, row 1: a value is masked"):
        SphereClassifier([0, 1], masked)
    with pytest.raises(InputError, match="prototypes, row 1: a value is masked"):
        SphereClassifier(masked, [1, -1], lambda a, b: abs(a - b))


def test_labels_may_be_a_tensor():
    assert SphereClassifier([0, 1], Tensor(np.float16([1, -1]))).labels.tolist() == [1, -1]


def test_a_function_gets_its_own_copy_and_no_nan():
    points = [[Decimal(0)], [Decimal(4)]]
    model = NearestNeighbor(points, [0, 1], lambda a, b: abs(a[0] - b[0]))
    points[1][0] = Decimal(-9)
    assert model.nearest([[Decimal(3)]]).tolist() == [1]
    with pytest.raises(InputError, match="queries, row 0: NaN"):
        model.nearest([(3, np.nan)])


def test_hamming_keeps_strings_apart_from_numbers():
    model = NearestNeighbor(pd.DataFrame({"word": ["0101", "1111"]}), [0, 1], "hamming")
    assert model.nearest(["1110"]).tolist() == model.nearest([["1110"]]).tolist() == [1]
    with pytest.raises(InputError, match="points are strings, but queries are rows of numbers"):
        model.nearest([[1, 1, 1, 1]])


def test_decimals_are_read_exactly_only_where_floats_cannot_tell():
    rows, asked = [["0.1"], ["0.2"], ["0.2000000000000000000001"], ["1e400"], ["0.3"]], set()
    queries = Decimals(np.array(rows, float), lambda i: asked.add(i) or rows[i])
    model = SphereClassifier(decimals([["0.1"], ["0.3"]]), [1, -1])
    assert pickle.loads(pickle.dumps(model)).predict(queries).tolist() == [1, 1, -1, 1, -1]
    assert asked == {1, 2, 3}
    with pytest.raises(InputError, match="two-dimensional array of float64"):
        Decimals(np.zeros((2, 2), np.float32), None)
    with pytest.raises(InputError, match="two-dimensional array of float64"):
        Decimals(np.zeros(2), None)


def test_a_part_keeps_its_row_numbers():
    points = decimals([[i] for i in range(20)])
    part = points.take(slice(3, None, 2)).take(np.array([4, -1, 1]))
    assert [part[row][0] for row in range(3)] == [11, 19, 5]
    assert part.take(np.array([False, True, False]))[0][0] == 19
    assert points.take(np.arange(20) == 7)[0][0] == 7


def test_a_model_keeps_its_own_copy():
    points, labels = np.array([[0.0], [1.0]]), np.array([1, -1])
    model, neighbor = SphereClassifier(points, labels), NearestNeighbor(points, labels)
    points[:], labels[:] = 7, 0
    assert model.prototypes[1] == (1,) and not model.prototypes.floats().flags.writeable
    assert (
        model.predict([0.25, 0.75]).tolist() == neighbor.predict([0.25, 0.75]).tolist() == [1, -1]
    )


def test_exact_rows_that_are_floats_get_the_quicker_path():
    assert not read_coordinates([[F(1, 2), "3"]], "points").frozen().rounded


def test_a_function_gets_the_rows_of_a_tensor():
    rows = read_objects(Tensor(np.array([[1.0, 2.0], [3.0, 4.0]])), "points")
    assert [row.tolist() for row in rows] == [[1, 2], [3, 4]]


def test_integers_less_an_origin_are_not_read_one_by_one(monkeypatch):
    points = read_coordinates(np.array([[2**63 + 5]], np.uint64), "points")
    monkeypatch.setattr(type(points), "__getitem__", None)
    assert points.floats((fmpq(2**63),)).tolist() == [[5]]


@pytest.mark.skipif(np.finfo(np.longdouble).maxexp <= 1024, reason="long double is float64")
def test_long_doubles_past_the_range_of_float64_are_read_silently():
    cells = np.ldexp(np.ones((1, 2), np.longdouble), [2000, -2000])
    with np.errstate(all="raise"):
        assert read_coordinates(cells, "points").floats().tolist() == [[np.inf, 0]]


def test_rows_that_can_list_themselves_need_no_dtype():
    class Rows(list):
        def to_list(self):
            return list(self)

    assert read_coordinates(Rows([[1, 2]]), "points").cells.tolist() == [[1, 2]]
