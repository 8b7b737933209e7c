import os
import subprocess
import sys
from fractions import Fraction
from itertools import combinations, permutations

import pytest
from hypothesis import Phase, find, given, settings

from soi_verified import InputError, SphereClassifier
from soi_verified.testing.strategies import (
    KINDS,
    classification_problems,
    metric_spaces,
    prototype_sets,
)

SEARCH = settings(max_examples=1000, phases=[Phase.generate])


def triangles(space):
    d = space.distance
    return [(d(x, y), d(y, z), d(x, z)) for x, y, z in permutations(space.points, 3)]


@pytest.mark.parametrize("kind", KINDS)
def test_spaces_are_metric_with_diameter_at_most_one(kind):
    @settings(max_examples=25)
    @given(metric_spaces(min_size=3, max_size=5, kinds=[kind]))
    def holds(space):
        assert space.kind == kind and 3 <= len(space.points) <= 5
        assert all(0 < space.distance(x, y) <= 1 for x, y in combinations(space.points, 2))
        assert all(c <= a + b for a, b, c in triangles(space))
        if kind == "ultrametric":
            assert all(c <= max(a, b) for a, b, c in triangles(space))

    holds()


@given(metric_spaces(min_size=4, max_size=4, kinds=["tree"]))
def test_trees_meet_the_four_point_condition(space):
    d = space.distance
    _, middle, largest = sorted([d(0, 1) + d(2, 3), d(0, 2) + d(1, 3), d(0, 3) + d(1, 2)])
    assert middle == largest


def test_irrational_distances_occur():
    space = find(metric_spaces(), lambda s: not s.distance(*s.points[:2]).is_rational)
    assert (space.kind, len(space.points)) == ("euclidean", 2)


def test_spaces_shrink_to_two_points():
    assert find(metric_spaces(), lambda _: True).points == ((Fraction(0),), (Fraction(1),))


@given(prototype_sets())
def test_prototypes_make_a_classifier(drawn):
    assert set(drawn.labels) == {1, -1}
    assert len(set(drawn.prototypes)) == len(drawn.prototypes)
    model = SphereClassifier(drawn.prototypes, drawn.labels, metric=drawn.space.metric)
    assert model.predict(drawn.prototypes).tolist() == list(drawn.labels)


@pytest.mark.parametrize("name", ["H*", "H'"])
def test_problems_meet_the_hypothesis_asked_for(name):
    @settings(max_examples=100)
    @given(classification_problems(hypothesis=name))
    def holds(problem):
        assert problem.hypotheses[name]

    holds()


@pytest.mark.parametrize("name", ["H*", "H'"])
def test_unconstrained_problems_can_break_it(name):
    find(classification_problems(), lambda p: not p.hypotheses[name], settings=SEARCH)


def test_some_problems_meet_the_covariance_hypothesis_with_nothing_to_spare():
    find(
        classification_problems(classes=3, hypothesis="H*"),
        lambda problem: problem.covariance == 0 and min(problem.local_covariances) < 0,
        settings=SEARCH,
    )


@given(classification_problems(classes=7))
def test_number_of_classes(problem):
    assert problem.classes == 7


@pytest.mark.parametrize(
    "make",
    [
        lambda: metric_spaces(min_size=1),
        lambda: metric_spaces(kinds=["torus"]),
        lambda: classification_problems(classes=1),
        lambda: classification_problems(hypothesis="H"),
    ],
)
def test_bad_arguments(make):
    with pytest.raises(InputError):
        make()


def test_import_loads_neither_pytest_nor_the_kit():
    code = (
        "import sys, soi_verified.testing.strategies;"
        "assert not {'pytest', 'soi_verified.testing.engine'} & set(sys.modules)"
    )
    # Other packages' plug-ins for Hypothesis may import pytest.
    environment = {**os.environ, "HYPOTHESIS_NO_PLUGINS": "1"}
    subprocess.run([sys.executable, "-c", code], check=True, env=environment)
