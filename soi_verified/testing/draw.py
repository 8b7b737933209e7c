"""The choices that a random example is made from."""

import math
from collections.abc import Callable, Collection, Hashable, Sequence
from fractions import Fraction
from functools import lru_cache, wraps
from random import Random
from typing import TypeVar

Value = TypeVar("Value")
Rational = int | Fraction

LEVELS = 5040
_STEPS = 720
_AT_EACH_END = 120  # more steps, which all count as that end


class Draw:
    """Makes each choice from one gene in range(LEVELS), and keeps the `genes` that it took.

    The same genes give the same example, and changing one gives a similar example, so a search
    can climb. `growth` goes from 0 for the usual sizes to 1 for the largest. `assumed` has the
    hypotheses that the example must meet.
    """

    def __init__(
        self, next_gene: Callable[[], int], growth: float = 0, assumed: Collection[Hashable] = ()
    ) -> None:
        self.growth, self.assumed = growth, assumed
        self.genes: list[int] = []
        self._next_gene = next_gene

    def integer(self, low: int, high: int) -> int:
        self.genes.append(self._next_gene())
        return low + self.genes[-1] * (high - low + 1) // LEVELS

    def bytes(self, count: int) -> list[int]:
        """Bulk data takes one gene, so that its length does not move the later choices."""
        return list(Random(self.integer(0, LEVELS - 1)).randbytes(count))

    def one_of(self, choices: Sequence[Value]) -> Value:
        return choices[self.integer(0, len(choices) - 1)]

    def between(self, low: Rational, high: Rational) -> Fraction:
        """A rational in [low, high], often at an end."""
        step = self.integer(-_AT_EACH_END, _STEPS + _AT_EACH_END)
        return low + (high - low) * Fraction(min(max(step, 0), _STEPS), _STEPS)

    def up_to(self, high: Rational) -> Fraction:
        """A rational in (0, high]."""
        return self.between(Fraction(high, _STEPS), high)

    def size(self, least: int, usual: int, most: int) -> int:
        """Up to the usual size, with small ones likelier; or else as far as `growth` says."""
        share = self.integer(0, _STEPS) / _STEPS
        if self.growth:
            return round(usual * math.pow(most / usual, self.growth))
        return least + round((usual - least) * math.pow(share, 1.5))


def shared(
    genes: int, *hypotheses: Hashable
) -> Callable[[Callable[[Draw], Value]], Callable[[Draw], Value]]:
    """Remember what a costly function makes, since many claims draw the same examples.

    It takes this many genes, and asks only whether these hypotheses are assumed.
    """

    def decorate(make: Callable[[Draw], Value]) -> Callable[[Draw], Value]:
        @lru_cache(maxsize=512)
        def made(taken: tuple[int, ...], growth: float, assumed: frozenset[Hashable]) -> Value:
            return make(Draw(iter(taken).__next__, growth, assumed))

        @wraps(make)
        def remembered(draw: Draw) -> Value:
            taken = tuple(draw.integer(0, LEVELS - 1) for _ in range(genes))
            return made(taken, draw.growth, frozenset(hypotheses).intersection(draw.assumed))

        return remembered

    return decorate
