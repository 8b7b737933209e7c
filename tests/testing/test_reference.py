import numpy as np
import pytest

from soi_verified.testing.cases import Case
from soi_verified.testing.judging.judge import grade
from soi_verified.testing.judging.reference import discriminants
from soi_verified.testing.options import Options


def line(prototypes, labels, queries):
    column = lambda xs: np.array(xs, dtype=float)[:, None]  # noqa: E731
    return Case(column(prototypes), np.array(labels), column(queries))


def verdict(answer, case, **options):
    result = grade(np.array([answer], dtype=float), case, Options(**options))
    return "wrong" if result.fault else "right" if result.right else "within rounding"


@pytest.mark.parametrize(("dtype", "unit"), [("float64", 2.0**-53), ("float32", 2.0**-24)])
def test_tolerance_counts_the_spheres_at_the_query(dtype, unit):
    truth = discriminants(line([0, 4], [1, -1], [-1, 1, 9]), Options(dtype=dtype))
    assert truth.values.tolist() == [0.75, 0.5, 0]
    assert (truth.tolerances / unit).tolist() == pytest.approx([16, 32, 0], rel=1e-5)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [(0.5, "right"), (0.5 + 3e-15, "within rounding"), (0.5 + 4e-15, "wrong"), (np.nan, "wrong")],
)
def test_values(answer, expected):
    assert verdict(answer, line([0, 4], [1, -1], [1])) == expected


def test_outside_every_sphere_only_zero_passes():
    case = line([0, 4], [1, -1], [9])
    assert [verdict(answer, case) for answer in (-0.0, 1e-300)] == ["right", "wrong"]


@pytest.mark.parametrize(
    ("query", "answer", "expected"),
    [
        (2, 1, "right"),
        (2, -1, "within rounding"),
        (2, 0, "wrong"),
        (2 - 1e-13, -1, "wrong"),
        (8, -1, "within rounding"),
        (8 + 1e-12, -1, "wrong"),
    ],
)
def test_labels(query, answer, expected):
    assert verdict(answer, line([0, 4], [1, -1], [query]), returns="labels") == expected


@pytest.mark.parametrize(
    ("query", "answer", "ties", "expected"),
    [
        (2, 1, "any", "right"),
        (2, 1, "first", "wrong"),
        (2, 0, "last", "wrong"),
        (2, 1, "last", "right"),
        (2 + 2**-51, 0, "any", "within rounding"),
        (2 + 1e-13, 0, "any", "wrong"),
        (1, 0.5, "any", "wrong"),
        (3, -1, "any", "wrong"),
    ],
)
def test_nearest(query, answer, ties, expected):
    assert verdict(answer, line([0, 4], [1, -1], [query]), returns="nearest", ties=ties) == expected


def test_a_tie_that_rounding_can_break_need_not_follow_the_rule():
    case = Case(np.array([[3.0, 0, 0], [1, 2, 2]]), np.array([1, -1]), np.zeros((1, 3)))
    assert verdict(1, case, returns="nearest", ties="first") == "within rounding"
