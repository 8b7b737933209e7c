from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pandas as pd
import polars as pl
import pytest

from soi_verified import Graph, InputError, NearestNeighbor, SphereClassifier, distance

POINTS = {"User ID": [1, 900], "Body height": [0, 10], "w": [10, 0]}
QUERY = {"W": [9], "note": ["x"], "user_id": [899], "body.height": [1]}


@pytest.mark.parametrize("metric", ["manhattan", lambda a, b: abs(a - b).sum()])
@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_frames_and_their_rows_are_matched_by_name(frame, metric):
    model = SphereClassifier(frame(POINTS), [1, -1], metric)
    assert model.discriminants(frame(QUERY)) == model.discriminants([[1, 9]]) == [F(4, 5)]
    assert model.discriminant(pd.Series({"w": 9, "Body height": 1})) == F(4, 5)
    assert model.predict(frame(np.array([[1, 9]]))).tolist() == [1]
    with pytest.raises(InputError, match="no column is named 'Body height'"):
        model.predict(frame({"w": [9], "height": [1]}))


def test_named_tuples_and_single_rows():
    model = NearestNeighbor(pd.DataFrame({"h": [0, 10], "w": [10, 0]}), ["a", "b"])
    assert model.predict(list(pd.DataFrame({"w": [9], "h": [1]}).itertuples())).tolist() == ["a"]
    assert distance(pd.Series({"a": 1, "b": 2}), pd.Series({"b": 2, "a": 1})) == 0


@pytest.mark.parametrize("column", [{"Serial No.": [7, 8]}, {"index": [1.33, 1.52]}])
def test_a_column_that_may_be_an_identifier_is_refused(column):
    with pytest.raises(InputError, match="may be a coordinate or an identifier"):
        NearestNeighbor(pd.DataFrame({"x": [0, 1]} | column), ["a", "b"])


def test_nested_polars_columns_are_not_rounded():
    model = NearestNeighbor([[2**53, 0], [2**53 + 1, 0]], [0, 1])
    struct = pl.DataFrame({"a": [2**53 + 1], "b": [0.0]}).to_struct()
    array = pl.Series([[Decimal(2**53 + 1), Decimal(0)]], dtype=pl.Array(pl.Decimal(30, 0), 2))
    assert model.nearest(struct).tolist() == model.nearest(array).tolist() == [1]


def test_a_graph_from_a_dictionary():
    roads = Graph({("a", "b"): 10, ("b", "c"): "0.5"})
    assert distance("a", "c", roads) == F(21, 2)
    with pytest.raises(InputError, match="the key 'ab' is not"):
        Graph({"ab": {"c": 3}})


@pytest.mark.parametrize("wrap", [lambda row: (row, "t"), lambda row: {0: row}, lambda row: [row]])
def test_a_model_keeps_its_own_prototypes(wrap):
    rows = np.array([[0.0], [4.0]])
    model = SphereClassifier(list(map(wrap, rows)), [1, -1], lambda a, b: abs(a[0] - b[0]).sum())
    plain = SphereClassifier(rows, [1, -1])
    rows[1] = 100
    assert model.predict([wrap(np.array([3.0]))]).tolist() == plain.predict([3]).tolist() == [-1]
