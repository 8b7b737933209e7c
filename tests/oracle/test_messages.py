"""Each refusal in full: it must name the cause and the place."""

from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest

from soi_verified.certificate.api import certify
from soi_verified.errors import InputError
from soi_verified.oracle.covering import Box, HammingCube
from soi_verified.oracle.graph import Graph
from soi_verified.oracle.metrics import distance
from soi_verified.oracle.neighbors import NearestNeighbor
from soi_verified.oracle.numbers import Exact
from soi_verified.oracle.points import Decimals
from soi_verified.oracle.problem import FiniteProblem
from soi_verified.oracle.problem_bounds import bayes_interval
from soi_verified.oracle.spaces import FiniteSpace
from soi_verified.oracle.spheres import SphereClassifier

NAN = float("nan")
PAIR = [[0, 1], [1, 0]]


def gap(a, b):
    return abs(a - b)


def spheres(points=(0, 1), metric="euclidean"):
    return SphereClassifier(points, [1, -1], metric)


def bound(points=(0, 1), metric="euclidean", sample=None, **options):
    sample = points if sample is None else sample
    return certify(spheres(points, metric), sample, [1, -1], **{"domain": (0, 1), **options})


def problem(**changes):
    usual = {"points": [0, 1], "masses": ["1/2"] * 2, "probabilities": PAIR, "sample": [0]}
    return FiniteProblem(**usual | changes)


NOT_A_NUMBER = "'x' is not a number"
HAMMING_RANGE = "under the Hamming metric the domain is one range of whole numbers"
CUBE = "a Hamming cube needs a length of at least 1, and two symbols or more"
EXPONENT = "holder, alpha: each must be above 0 and at most 100"
CLASSES = "the number of classes must be from 2 to 100,000, not "
SUM = "masses: the entries must sum to 1, but sum to "
EXACTLY = '. Write exact numbers, such as "1/3" or "0.1"'

# fmt: off
NUMBERS = [
    (lambda: Exact("x"), NOT_A_NUMBER),
    (lambda: Exact("1/2/3"), "'1/2/3' is not a number"),
    (lambda: Exact(None), "None is not a real number"),
    (lambda: Exact(NAN), "NaN is not a finite number"),
    (lambda: Exact(-np.inf), "-inf is not a finite number"),
    (lambda: Exact(Decimal("Infinity")), "Infinity is not a finite number"),
    (lambda: Exact("1e20001"), "1.000e+20001 would take more than 20,000 digits to write out"),
    (lambda: Exact(mpmath.inf), "an mpmath number must be finite, and of moderate size"),
    (lambda: Exact(mpmath.mpf(2) ** 80_001),
     "an mpmath number must be finite, and of moderate size"),
    (lambda: Exact.sqrt(-2), "-2 is negative, and has no square root"),
    (lambda: Exact.sqrt(Exact.sqrt(2)),
     "the square root of sqrt(2) is not a sum of roots of rationals"),
    (lambda: Exact.sqrt(2).as_fraction(), "sqrt(2) is not rational"),
    (lambda: Exact(1).evalf(0), "the number of digits must be at least 1, not 0"),
]
CLASSIFIERS = [
    (lambda: SphereClassifier([0, 1], [1, 1]), "both labels must occur, but every label is +1"),
    (lambda: SphereClassifier([0, 1], [1]), "there are 2 prototypes but 1 labels"),
    (lambda: SphereClassifier([0, 1], [1, 2]), "labels, row 1: 2 is neither +1 nor -1"),
    (lambda: NearestNeighbor([0, 1], [1]), "there are 2 points but 1 labels"),
    (lambda: NearestNeighbor([0, 1], [1, NAN]), "labels, row 1: the label is missing (NaN)"),
    (lambda: NearestNeighbor([0, 1], [[1], [1, 2]]), "labels must be a flat list"),
    (lambda: NearestNeighbor([0, 1], PAIR), "labels must be a flat list, but the shape is (2, 2)"),
    (lambda: NearestNeighbor([0, "x"], [1, 2]), f"points, row 1, column 0: {NOT_A_NUMBER}"),
    (lambda: spheres([[0, 1], [1, "x"]]), f"prototypes, row 1, column 1: {NOT_A_NUMBER}"),
    (lambda: spheres(np.zeros((2, 0))),
     "prototypes must be rows of numbers, but the shape is (2, 0)"),
    (lambda: spheres().predict([0, NAN]), "queries, row 1, column 0: NaN is not a finite number"),
    (lambda: spheres().predict(PAIR), "queries have dimension 2, but prototypes have dimension 1"),
    (lambda: spheres(PAIR).predict([0, 1]),
     "queries have dimension 1, but prototypes have dimension 2; put a single point in a list"),
    (lambda: spheres(pd.DataFrame(PAIR, columns=["a", "b"])).predict(
        pd.DataFrame(PAIR, columns=["b", "c"])),
     "queries: no column is named 'a': there are 'b', 'c'"),
    (lambda: spheres().enclose([0], width=-1), "the width cannot be -1"),
    (lambda: spheres().enclose([0], width="x"), f"the width: {NOT_A_NUMBER}"),
    (lambda: spheres().margin_error([0], [1], "x"), f"gamma: {NOT_A_NUMBER}"),
    (lambda: spheres().margin_error([0], [1, 1], 1), "there are 1 sample points but 2 labels"),
    (lambda: spheres().sample_margin([], []), "there are no sample points"),
    (lambda: Decimals([1.0], list), "nearest_floats must be a two-dimensional array of float64"),
]
METRICS = [
    (lambda: distance(0, 1, 2),
     "metric must be a name, a function, a Graph or FiniteSpace(matrix)"),
    (lambda: distance(0, 1, "canberra"),
     "unknown metric 'canberra': choose from chebyshev, cityblock, cosine, edit, euclidean, "
     "hamming, infinity, l1, l2, levenshtein, manhattan, minkowski, p, precomputed"),
    (lambda: distance([0], [0, 1]), "points have dimension 1, but other points have dimension 2"),
    (lambda: distance(0, 1, "precomputed"),
     "precomputed distances have no points to measure between"),
    (lambda: distance(0, 1, lambda a, b: a - b), "the distance from 0 to 1: -1 is negative"),
    (lambda: spheres([0, NAN], gap), "prototypes, row 1: NaN is not a finite number"),
    (lambda: spheres([0, 1], lambda a, b: "x"),
     f"the distances between prototypes, row 0, column 0: {NOT_A_NUMBER}"),
    (lambda: spheres([0, 1], gap).predict(3),
     "queries must be a sequence of points; put a single point in a list"),
    (lambda: spheres(["a", 3], "edit"), "prototypes, row 1: 3 is not a string"),
    (lambda: spheres(["ab", "ba"], "hamming").predict(PAIR),
     "prototypes are strings, but queries are rows of numbers"),
    (lambda: spheres(PAIR, "hamming").predict(["ab"]),
     "queries are strings, but prototypes are rows of numbers"),
    (lambda: spheres(PAIR, "hamming").predict([[0]]),
     "queries have dimension 1, but prototypes have dimension 2"),
    (lambda: spheres(PAIR, "hamming").predict(Decimals([[0.0]], list)),
     "queries have dimension 1, but prototypes have dimension 2"),
    (lambda: spheres([[0, "x"], [1, 0]], "precomputed"),
     f"prototypes, row 0, column 1: {NOT_A_NUMBER}"),
    (lambda: spheres([0, 1], "precomputed"),
     "prototypes must be a square matrix, or the n(n − 1)/2 entries above its diagonal, but the "
     "shape is (2,)"),
    (lambda: spheres(PAIR, "precomputed").predict([[1, 1], [1, -1]]),
     "queries, row 1, column 1: a distance cannot be negative"),
    (lambda: spheres(PAIR, "precomputed").predict([[1]]),
     "queries have dimension 1, but prototypes have dimension 2"),
    (lambda: spheres([0, "x"], FiniteSpace(PAIR)), f"prototypes, row 1, column 0: {NOT_A_NUMBER}"),
    (lambda: spheres("ab", "edit"),
     "prototypes must be a sequence of points; put a single point in a list"),
    (lambda: spheres(3, Graph(["ab"])),
     "prototypes must be a sequence of points; put a single point in a list"),
    (lambda: spheres([[0], [0, 1]], "hamming"),
     "prototypes are ragged: row 1 has length 2, but row 0 has 1"),
    (lambda: spheres(["a", None], "hamming"), "prototypes, row 1: None is not a string"),
    (lambda: spheres([0, 2], FiniteSpace(PAIR)),
     "prototypes, row 1: 2 is not an index from 0 to 1"),
    (lambda: spheres(PAIR, FiniteSpace(PAIR)),
     "prototypes must be indices of the distance matrix, one for each point"),
    (lambda: FiniteSpace([[0, 1], ["x", 0]]), f"the distances, row 1, column 0: {NOT_A_NUMBER}"),
    (lambda: FiniteSpace([[0, [1]], [1, 0]]),
     "the distances are ragged: each row must be a flat list of numbers"),
    (lambda: FiniteSpace([-1]), "not a metric: d(0, 1) = -1 is negative"),
    (lambda: FiniteSpace([0]), "not a metric: d(0, 1) = 0 although the points differ"),
    (lambda: FiniteSpace([[0, 1], [1, 2]]), "not a metric: d(1, 1) = 2 should be 0"),
    (lambda: FiniteSpace([[0, 1], [2, 0]]),
     "not a metric: d(0, 1) = 1 is not symmetric: d(1, 0) = 2"),
    (lambda: FiniteSpace([1, 4, 2]),
     "not a metric: the triple (0, 1, 2) breaks the triangle inequality: d(0, 2) = 4 > d(0, 1) + "
     "d(1, 2) = 1 + 2"),
    (lambda: FiniteSpace([0.1, 0.8, 0.7]),
     "not a metric: the triple (0, 1, 2) breaks the triangle inequality: d(0, 2) = "
     "0.80000000000000004 > d(0, 1) + d(1, 2) = 0.10000000000000001 + 0.69999999999999996. This "
     "looks like rounding: give exact distances, or check_triangles=False"),
    (lambda: Graph([]), "a graph needs at least one edge"),
    (lambda: Graph(3), "edges must be a sequence of points; put a single point in a list"),
    (lambda: Graph(["ab", "c"]), "edge 1: 'c' is not (node, node, length)"),
    (lambda: Graph([("a", "b", 0)]), "edge 0: the length must be positive, not 0"),
    (lambda: Graph(["ab", "cd"]), "the graph has no path from 'a' to 'c'"),
    (lambda: spheres(["a", "z"], Graph(["ab"])), "prototypes, row 1: 'z' is not a node"),
]
DOMAINS = [
    (lambda: Box([(0, 1)], "hamming"), "a box needs the Euclidean, Manhattan or Chebyshev metric"),
    (lambda: Box([]), "the domain: the list is empty"),
    (lambda: Box([(0, 1), (2, "1/3")]),
     "the domain, interval 2: it starts at 2, above its end 0.333333333333333"),
    (lambda: Box([(0, 1, 2)]), "the domain, interval 1: 2 entries are needed, not 3"),
    (lambda: Box([(0, "x")]), f"the domain, interval 1: {NOT_A_NUMBER}"),
    (lambda: Box([(0, 1)]).covering_number(0),
     "no finite number of balls of radius 0 covers a box"),
    (lambda: Box([(0, 1)]).covering_number(-1), "the radius -1 is negative"),
    (lambda: HammingCube(0), CUBE),
    (lambda: HammingCube(3, 1), CUBE),
    (lambda: HammingCube(13).cover(1), "set cover takes cubes of at most 4,096 words"),
]
CERTIFICATES = [
    (lambda: bound(delta=1), "δ must lie strictly between 0 and 1, not 1"),
    (lambda: bound(delta="x"), f"δ: {NOT_A_NUMBER}"),
    (lambda: bound(target=0), "the target must lie strictly between 0 and 1, not 0"),
    (lambda: bound(gamma=0), "γ must be above 0 and at most k = 2, not 0"),
    (lambda: bound(gamma="x"), f"γ: {NOT_A_NUMBER}"),
    (lambda: bound(gamma="1e-401"), "γ may have at most 400 decimal places"),
    (lambda: bound().projected("x", 1, 0, 1),
     "the bound must be one of explicit, zero_error, linear, kl, not 'x'"),
    (lambda: bound(delta="1e-401"), "δ may have at most 400 decimal places"),
    (lambda: bound(tilt=1001), "λ must be from 0.001 to 1000, not 1001"),
    (lambda: bound(tilt="1/1001"), "λ must be from 0.001 to 1000, not 1/1001"),
    (lambda: bound(tilt="x"), f"λ: {NOT_A_NUMBER}"),
    (lambda: bound(sample=[0]), "there are 1 sample points but 2 labels"),
    (lambda: bound(sample=PAIR), "sample points have dimension 2, but prototypes have dimension 1"),
    (lambda: bound().projected("kl", 1, 0, 0),
     "the size of the sample must be a whole number from 1, not 0"),
    (lambda: bound().projected("kl", 1, "3/2", 9), "kl form cannot have a margin error of 3/2"),
    (lambda: bound().projected("zero_error", 1, "1/2", 9),
     "Cor 5.3 cannot have a margin error of 1/2"),
    (lambda: bound(sample=[0, 0.5], domain=None),
     "the prototypes are not rows of the sample, nor is it held out, so declare the domain. "
     "One taken from the sample would void the guarantee"),
    (lambda: bound(domain=3), "the domain: a list is needed, not int"),
    (lambda: bound(domain=PAIR), "the domain has 2 intervals, but the points have dimension 1"),
    (lambda: bound(domain=(0, "1/3")),
     "prototypes, row 1: coordinate 1 is 1.0, outside the domain's interval from 0.0 to "
     "0.33333333333333333"),
    (lambda: bound(domain={0, 1}, sample=[0, 2]), "sample, row 1: the point is outside the domain"),
    (lambda: bound(domain={(0, 1)}),
     "the domain's points have dimension 2, but prototypes have dimension 1"),
    (lambda: bound(domain=set(range(1001))),
     "past 1,000 points, give the space as metric=FiniteSpace(matrix)"),
    (lambda: bound(metric=FiniteSpace(PAIR)),
     "a finite space or a graph is its own domain: leave the domain out"),
    (lambda: bound(PAIR, "precomputed"),
     "a certificate needs the whole space: use metric=FiniteSpace(matrix)"),
    (lambda: bound(metric=gap), "under this metric the domain must be the set of all its points"),
    (lambda: bound(PAIR, "hamming", domain=[(0, 1), (0, 2)]), HAMMING_RANGE),
    (lambda: bound(PAIR, "hamming", domain=("-1/2", 1)), HAMMING_RANGE),
    (lambda: bound(PAIR, "hamming", domain=(0, "3/2")), HAMMING_RANGE),
    (lambda: bound(PAIR, "hamming", domain=(1, 2**32 + 1)), HAMMING_RANGE),
    (lambda: bound(PAIR, "hamming", [[0, 1], [1, 2]]),
     "sample, row 1: coordinate 2 is outside the domain's symbols"),
]
PROBLEMS = [
    (lambda: problem(points=[0, "x"]), f"points, row 1, column 0: {NOT_A_NUMBER}"),
    (lambda: problem(points=[0, 0]), "points 0 and 1 coincide, but their probabilities differ"),
    (lambda: problem(masses=[1]), "masses: 2 entries are needed, not 1"),
    (lambda: problem(masses=[2, -1]), "masses, entry 0: 2 is not between 0 and 1"),
    (lambda: problem(masses=["1/2", "0.49"]), f"{SUM}0.99"),
    (lambda: problem(masses=["1/3", "0.666"]), f"{SUM}0.99933333333333333333{EXACTLY}"),
    (lambda: problem(masses=[1, 2.0**-7]),
     f"{SUM}1.0078125{EXACTLY}: a float means its binary value"),
    (lambda: problem(masses=[1, "1.234e-30"]), f"{SUM}1 + 1.23e-30{EXACTLY}"),
    (lambda: problem(masses=[1 - Fraction(1234, 10**33), 0]), f"{SUM}1 − 1.23e-30{EXACTLY}"),
    (lambda: problem(probabilities=[[1, 0]]), "probabilities: 2 entries are needed, not 1"),
    (lambda: problem(probabilities=[1, 1]), "probabilities, row 0: a list is needed, not int"),
    (lambda: problem(probabilities=[[1], [1]]),
     "probabilities, row 0: there must be at least two classes"),
    (lambda: problem(probabilities=[[1, 0], [1]]),
     "probabilities, row 1: 2 entries are needed, not 1"),
    (lambda: problem(sample=[]), "sample: the list is empty"),
    (lambda: problem(sample=["x"]), f"sample, entry 0: {NOT_A_NUMBER}"),
    (lambda: problem(sample=[0, "1/2"]), "sample, entry 1: 1/2 is not an index from 0 to 1"),
    (lambda: problem(labels=[2]), "labels, entry 0: 2 is not an index from 0 to 1"),
    (lambda: problem(labels=[0, 1]), "labels: 1 entries are needed, not 2"),
    (lambda: problem(deviations="x"),
     """deviations: 'x' is not "tight", "increasing" or a list of rows"""),
    (lambda: problem(deviations=[[0, 0]]), "deviations: 2 entries are needed, not 1"),
    (lambda: problem(deviations=[[0, 0], [0]]), "deviations, row 1: 2 entries are needed, not 1"),
    (lambda: problem(deviations=[[0, 0], [0, "x"]]), f"deviations, row 1, entry 1: {NOT_A_NUMBER}"),
    (lambda: problem(deviations=PAIR, holder=(1, 1)), "give either deviations or holder, not both"),
    (lambda: problem(holder={}), "holder: give the pair (K, alpha)"),
    (lambda: problem(holder=[1]), "holder: 2 entries are needed, not 1"),
    (lambda: problem(holder=([1], 1)), "holder, K: 2 entries are needed, not 1"),
    (lambda: problem(holder=([1, "x"], 1)), f"holder, K: {NOT_A_NUMBER}"),
    (lambda: problem(holder=(1, "x")), f"holder, alpha: {NOT_A_NUMBER}"),
    (lambda: problem(holder=([1, -1], 1)), "holder, K: -1 is negative"),
    (lambda: problem(points=[0, Fraction(3**999 + 1, 3**1000)], holder=(1, 99)),
     "holder: the power of the distance 0.333333 is too long"),
    (lambda: problem(holder=(1, 0)), EXPONENT),
    (lambda: problem(holder=(1, 101)), EXPONENT),
    (lambda: problem(points=[1 + Exact.sqrt(2)], metric="precomputed", holder=(1, 1)),
     "holder: the square of the distance 1 + sqrt(2) must be rational"),
    (lambda: bayes_interval(0, "x", 0), f"the number of classes: {NOT_A_NUMBER}"),
    (lambda: bayes_interval(0, 1, 0), f"{CLASSES}1"),
    (lambda: bayes_interval(0, Fraction(5, 2), 0), f"{CLASSES}5/2"),
    (lambda: bayes_interval(2, 2, 0), "the risk: 2 is not between 0 and 1"),
    (lambda: bayes_interval(0, 2, 2), "δ: 2 is not between 0 and 1"),
    (lambda: bayes_interval(1, 2, 0),
     "no problem with 2 classes and δ = 0 that meets the assumptions has a risk as high as 1"),
]
# fmt: on
REFUSALS = NUMBERS + CLASSIFIERS + METRICS + DOMAINS + CERTIFICATES + PROBLEMS


@pytest.mark.parametrize(("attempt", "message"), REFUSALS, ids=map(str, range(len(REFUSALS))))
def test_refusal(attempt, message):
    with pytest.raises(InputError) as refusal:
        attempt()
    assert str(refusal.value) == message
