"""The closed-form pieces of the error bounds, which docs/error-bounds.md derives.

They use + − × ÷ alone, so they run on floats and arrays, and on the terms of a proof.
"""

from typing import Any

UNIT = 2.0**-53
"""The unit roundoff of float64."""


def accumulated(count: Any, unit: Any) -> Any:
    """The most relative error that `count` roundings can add up to."""
    return count * unit / (1 - count * unit)


def shortest(measured: Any, relative: Any, blur: Any) -> Any:
    """The least that a distance can be, given its measurement."""
    return measured * (1 - relative) - blur


def longest(measured: Any, relative: Any, blur: Any) -> Any:
    """The most that a distance can be, given its measurement."""
    return measured * (1 + relative) + blur


def inner_radius(measured: Any, relative: Any, blur: Any) -> Any:
    """A distance that measures less than this is shorter than the one given."""
    return (shortest(measured, relative, blur) - blur) / (1 + relative)


def outer_radius(measured: Any, relative: Any, blur: Any) -> Any:
    """A distance that measures more than this is longer than the one given."""
    return (longest(measured, relative, blur) + blur) / (1 - relative)


def depth_gap(error: Any, remoteness: Any, inner: Any, outer: Any) -> Any:
    """How far the screen's depth can overstate the depth of a point in a sphere.

    `remoteness` is the prototype's squared distance from the centre, over `outer` squared.
    """
    return (8 + 6 * remoteness) * error / (1 - 4 * error) + 2 * (1 - inner / outer)


def longest_square(estimate: Any, error: Any, query_square: Any) -> Any:
    """The most that a squared distance can be, given the screen's low estimate of it."""
    return (estimate + 6 * error * query_square) / (1 - 4 * error)


def query_margin(coarse_square: Any, rest_square: Any) -> Any:
    """The query's part of what rounding to bytes can hide of a squared distance.

    It is given the squared lengths of the rounded query, and of what rounding took away.
    """
    return coarse_square / 110 + 66 * rest_square


def prototype_margin(square: Any, rest_square: Any) -> Any:
    """The prototype's part of it, from its own squared length and that of what rounding took."""
    return square / 66 + 110 * rest_square


def least_influence(depth: Any, depth_squared: Any) -> Any:
    """At most 1 − √(1 − depth). It is linear, so it bounds sums of such terms too."""
    return depth / 2 + depth_squared / 8


def most_influence(depth: Any, depth_squared: Any) -> Any:
    """At least 1 − √(1 − depth), for a depth from 0 to 1."""
    return depth / 2 + depth_squared / 2
