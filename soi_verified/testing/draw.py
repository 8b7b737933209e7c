"""The choices that a random example is made from."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeVar

from hypothesis import strategies as st

Value = TypeVar("Value")
Rational = int | Fraction
_STEPS = 720
_NEAR_THE_ENDS = st.one_of(st.integers(0, _STEPS), st.sampled_from([0, 1, _STEPS - 1, _STEPS]))


class Draw:
    """Draws from any strategy, and has shorthands for numbers."""

    def __init__(self, data: st.DataObject) -> None:
        self._data = data

    def __call__(self, strategy: st.SearchStrategy[Value]) -> Value:
        return self._data.draw(strategy)

    def one_of(self, choices: Sequence[Value]) -> Value:
        return choices[self.integer(0, len(choices) - 1)]

    def integer(self, low: int, high: int) -> int:
        return self(st.integers(low, high))

    def between(self, low: Rational, high: Rational) -> Fraction:
        """A rational in [low, high], often at or next to an end."""
        return low + (high - low) * Fraction(self(_NEAR_THE_ENDS), _STEPS)

    def up_to(self, high: Rational) -> Fraction:
        """A rational in (0, high]."""
        return self.between(Fraction(high, _STEPS), high)
