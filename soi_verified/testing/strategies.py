"""Hypothesis strategies for small exact metric spaces, prototypes and classification problems.

Every example meets its hypotheses by construction, so nothing is filtered.
"""

from collections.abc import Sequence
from typing import Literal

from hypothesis import strategies as st

from soi_verified.errors import InputError
from soi_verified.oracle.problem import FiniteProblem
from soi_verified.testing.draw import LEVELS, Draw
from soi_verified.testing.random_problems import random_problem
from soi_verified.testing.random_spaces import (
    KINDS,
    MOST_POINTS,
    MetricSpace,
    PrototypeSet,
    random_prototypes,
    random_space,
)

__all__ = ["KINDS", "classification_problems", "metric_spaces", "prototype_sets"]


def metric_spaces(
    *, min_size: int = 2, max_size: int = 7, kinds: Sequence[str] = KINDS
) -> st.SearchStrategy[MetricSpace]:
    """Finite metric spaces of diameter at most 1, and nearly always exactly 1 if it is rational."""
    if not 2 <= min_size <= max_size <= MOST_POINTS:
        raise InputError(
            f"need 2 ≤ min_size ≤ max_size ≤ {MOST_POINTS}, not {min_size} and {max_size}"
        )
    if not kinds or not set(kinds) <= set(KINDS):
        raise InputError(f"kinds must be a list of some of {', '.join(KINDS)}, not {kinds!r}")
    return _spaces(min_size, max_size, list(kinds))


def prototype_sets(
    spaces: st.SearchStrategy[MetricSpace] | None = None,
) -> st.SearchStrategy[PrototypeSet]:
    """Labelled prototypes in a space. The space's other points serve as queries."""
    return _prototype_sets(metric_spaces() if spaces is None else spaces)


def classification_problems(
    spaces: st.SearchStrategy[MetricSpace] | None = None,
    *,
    classes: int | st.SearchStrategy[int] | None = None,
    hypothesis: Literal["H*", "H'"] | None = None,
) -> st.SearchStrategy[FiniteProblem]:
    """Finite problems with 2 to 5 classes by default, which meet the hypothesis if one is named."""
    if hypothesis not in (None, "H*", "H'"):
        raise InputError(f"""hypothesis must be "H*", "H'" or None, not {hypothesis!r}""")
    if isinstance(classes, int):
        if classes < 2:
            raise InputError(f"a problem needs at least 2 classes, not {classes}")
        classes = st.just(classes)
    return _problems(
        metric_spaces(max_size=5) if spaces is None else spaces,
        st.integers(2, 5) if classes is None else classes,
        hypothesis,
    )


class _Shrinkable(Draw):
    """Hypothesis makes each choice, so that it shrinks towards the simplest example."""

    def __init__(self, draw: st.DrawFn) -> None:
        super().__init__(lambda: draw(st.integers(0, LEVELS - 1)))
        self._draw = draw

    def integer(self, low: int, high: int) -> int:
        return self._draw(st.sampled_from(range(low, high + 1)))

    def bytes(self, count: int) -> list[int]:
        return list(self._draw(st.binary(min_size=count, max_size=count)))


@st.composite
def _spaces(draw: st.DrawFn, least: int, most: int, kinds: Sequence[str]) -> MetricSpace:
    choices = _Shrinkable(draw)
    return random_space(choices, choices.integer(least, most), kinds)


@st.composite
def _prototype_sets(draw: st.DrawFn, spaces: st.SearchStrategy[MetricSpace]) -> PrototypeSet:
    space, choices = draw(spaces), _Shrinkable(draw)
    return random_prototypes(choices, space, choices.integer(2, len(space.points)))


@st.composite
def _problems(
    draw: st.DrawFn,
    spaces: st.SearchStrategy[MetricSpace],
    classes: st.SearchStrategy[int],
    hypothesis: Literal["H*", "H'"] | None,
) -> FiniteProblem:
    return random_problem(_Shrinkable(draw), draw(spaces), draw(classes), hypothesis)
