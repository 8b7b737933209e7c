"""Random points that meet some hypotheses, at many scales and close to their edges."""

from collections.abc import Iterator, Sequence
from random import Random

from flint import arb

from soi_verified.kernel.terms import FOLDS, INT, Term
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.numeric import Point, value
from soi_verified.prover.search.polynomials import zeros
from soi_verified.prover.search.rewriting import relations, uses, variables

_PLAIN = (0, 1, 1, 2, 0.5, 0.5, 3, 0.25, 0.75, 1.5, 4, 10)
_TRIES_A_VARIABLE = 10


def edges(formulas: Sequence[Term], x: Term) -> list[Term]:
    """The values of x at which a comparison in the formulas becomes an equality."""
    differences = (side for relation in relations(*formulas) for side in _differences(relation))
    return list(dict.fromkeys(root for side in differences for root in zeros(side, x)))


def _differences(relation: Term) -> Iterator[Term]:
    left, right = relation.args
    yield right - left
    for one, other in ((left, right), (right, left)):
        if one.op == "abs":
            yield from (other - one.args[0], other + one.args[0])


class Region:
    """The points at which the hypotheses hold. `terms` are others whose variables need values."""

    def __init__(self, hypotheses: Sequence[Term], terms: Sequence[Term] = ()) -> None:
        self.hypotheses = hypotheses
        self.variables = variables(*hypotheses, *terms)
        self.edges = {x: edges([*hypotheses, *terms], x) for x in self.variables}
        equations = [h for h in hypotheses if h.op == "eq"]
        self.forced = {x: edges(equations, x) for x in self.variables}
        folds = [t for t in subterms(*hypotheses, *terms) if t.op in FOLDS or t.op == "forall"]
        self.lengths = {x for x in self.variables if x.sort is INT for f in folds if uses(f, x)}
        self.lengths |= set(variables(*(limit for fold in folds for limit in fold.args[:-1])))
        solvable = (
            [x for x in variables(h) if x.sort is not INT and edges([h], x)] for h in equations
        )
        self._solvable = list(filter(None, solvable))
        self._repairs: dict[Term, list[tuple[Term, Term]]] = {}
        self._checks = {x: [h for h in hypotheses if uses(h, x)] for x in self.variables}

    def contains(self, point: Point) -> bool:
        return not self.is_long(point) and all(value(h, point) for h in self.hypotheses)

    def is_long(self, point: Point) -> bool:
        """Whether the sums would take too long to add up at each step of a search."""
        return any(not abs(point[n]) < 200 for n in self.lengths)

    def repairs(self, hypothesis: Term) -> list[tuple[Term, Term]]:
        """Each variable with a value that puts a point on the edge of this hypothesis."""
        if hypothesis not in self._repairs:
            pairs = [(x, edge) for x in variables(hypothesis) for edge in edges([hypothesis], x)]
            self._repairs[hypothesis] = pairs
        return self._repairs[hypothesis]

    def sample(self, random: Random, spread: float = 3) -> Point | None:
        """Sizes run from 10^−spread to 10^spread."""
        point: Point = {}
        assigned: set[object] = set()
        last = [random.choice(options) for options in self._solvable]
        shuffled = random.sample(self.variables, len(self.variables))
        for x in sorted(shuffled, key=last.__contains__):
            roots = [(e, value(e, point)) for e in self.edges[x] if e.symbols <= assigned]
            marks = [mark for _, mark in roots if mark.is_finite()]
            forced = [mark for root, mark in roots if root in self.forced[x]]
            others = list(point.values())
            assigned.add(x.data)
            checks = [h for h in self._checks[x] if h.symbols <= assigned]
            for _ in range(_TRIES_A_VARIABLE):
                scale = min(spread, 1.5) if x in self.lengths else spread
                drawn = random.choice(forced) if forced else _draw(random, marks, others, scale)
                point[x] = rounded(x, drawn)
                if x in self.lengths and not abs(point[x]) < 200:
                    continue
                if all(value(h, point) for h in checks):
                    break
            else:
                return None
        return point if all(value(h, {}) for h in self.hypotheses if not h.symbols) else None


def rounded(x: Term, number: arb) -> arb:
    return (number + 0.5).mid().floor() if x.sort is INT else number


def _draw(random: Random, marks: list[arb], others: list[arb], spread: float) -> arb:
    size = arb(10) ** arb(random.uniform(-spread, spread) * random.choice((0.3, 1)))
    size = size.mid() * random.choice((1, -1))
    kind = random.random()
    if kind < 0.3 and len(marks) > 1:
        low, high = random.sample(marks, 2)
        return low + (high - low) * random.choice((0.5, random.random(), random.random()))
    if kind < 0.6 and marks:
        return random.choice(marks) + size * (random.random() < 0.8)
    if kind < 0.7 and others:
        return random.choice(others) * (1 + size / (1 + 10 * abs(size)) * (random.random() < 0.7))
    if kind > 0.85:
        return arb(random.choice(_PLAIN) * random.choice((1, 1, -1)))
    return size
