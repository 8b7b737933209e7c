"""Writes the goals that tie the Coq development to the Python side, so that they cannot drift."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from inspect import signature
from typing import Any, NamedTuple

from soi_verified.formulas import covering, generalization, spheres
from soi_verified.kernel import axioms
from soi_verified.kernel.terms import BOOL, INT, POINT, REAL, Symbol, Term, as_term, variable
from soi_verified.oracle.spheres import SphereClassifier
from soi_verified.prover.symbolic import TERMS, Vector

from .printer import declare, show

# Statements.v defines each of these, with the same name and the same order of arguments.
FORMULAS: tuple[Callable[..., Any], ...] = (
    covering.net_scale,
    covering.snap_scale,
    covering.cover_size,
    covering.proper_cover_size,
    covering.log_cover_size,
    covering.log_parametric_cover_size,
    generalization.square_weight,
    generalization.dyadic_level,
    generalization.zero_error_bound,
    generalization.explicit_epsilon,
    generalization.margin_bound,
    generalization.complexity,
    generalization.linear_bound,
    generalization.kl_bound,
    generalization.relative_entropy,
)
# Their proofs need Coquelicot, and the ledger does not use them.
BEYOND_LEDGER = axioms.analysis.STATEMENTS
# The theorems use these arguments only where they are positive.
POSITIVE = ("k", "lipschitz", "gamma")

Point = tuple[Fraction, Fraction]


class Goal(NamedTuple):
    subject: str  # what to tell the user, should the proof fail
    statement: str
    proof: str


def formula_goal(formula: Callable[..., Any]) -> Goal:
    names = [name for name in signature(formula).parameters if name != "ops"]
    symbols = [Symbol(f"{name}'", (REAL,) if name == "covering" else ()) for name in names]
    ops = [TERMS] if "ops" in signature(formula).parameters else []
    term = formula(*ops, *(symbol if symbol.domain else symbol() for symbol in symbols))
    premises = "".join(f"0 < {name}' -> " for name in names if name in POSITIVE)
    in_coq = " ".join([f"Statements.{formula.__name__}", *(symbol.name for symbol in symbols)])
    return Goal(
        f"the formula {formula.__name__} is the one in Coq's theorems",
        f"forall {' '.join(map(declare, symbols))}, {premises}{show(term, REAL)} = {in_coq}",
        "same_formula",
    )


def classifier_goals() -> Iterator[Goal]:
    """f_Π and R(Π), for any number of prototypes in any space."""
    d, x = Symbol("d", (POINT, POINT)), variable("x", POINT)
    positives, negatives = (
        Vector(variable(f"(last_index {side})", INT), Symbol(f"entry x {side}", (INT,), POINT))
        for side in ("(positives Π)", "(negatives Π)")
    )

    def distances(point: Term, others: Vector) -> Vector:
        return TERMS.map(lambda other: d(point, other), others)

    def radii(own: Vector, opposite: Vector) -> Vector:
        return TERMS.map(lambda p: spheres.radius(TERMS, distances(p, opposite)), own)

    positive_radii, negative_radii = radii(positives, negatives), radii(negatives, positives)
    discriminant = spheres.discriminant(
        TERMS, distances(x, positives), positive_radii, distances(x, negatives), negative_radii
    )
    lipschitz = spheres.lipschitz_bound(TERMS, positive_radii, negative_radii)
    for name, term, arguments in (
        ("discriminant", discriminant, "Π x"),
        ("lipschitz_bound", lipschitz, "Π"),
    ):
        equation = f"{show(term, REAL)} = Statements.{name} {arguments}"
        yield Goal(
            f"the formula {name} is the one in Coq's theorems",
            f"forall X (Π : prototypes X) (x : X), {equation}",
            "intros X Π x; same_classifier Π x",
        )


def axiom_goal(name: str, statement: Term) -> Goal:
    symbols = " ".join(sorted(map(declare, statement.symbols)))
    quantifier = f"forall Point (P' : distribution Point) {symbols}, "
    return Goal(
        f"the kernel's axiom {name} holds",
        quantifier + show(statement, BOOL),
        f"by_lemma {name.replace('-', '_')}",
    )


def oracle_goals(
    positives: Sequence[Point], negatives: Sequence[Point], queries: Sequence[Point]
) -> Iterator[Goal]:
    """The oracle's values, for points of [0, 1/2]² under the Manhattan distance."""
    labels = [1] * len(positives) + [-1] * len(negatives)
    model = SphereClassifier([*positives, *negatives], labels, metric="manhattan")
    values = {f"discriminant Π {_point(x)}": model.discriminant(x) for x in queries}
    given = "".join(
        f"{side} Π = [{'; '.join(map(_point, points))}] -> "
        for side, points in (("positives", positives), ("negatives", negatives))
    )
    for in_coq, value in {**values, "lipschitz_bound Π": model.lipschitz_bound}.items():
        yield Goal(
            f"the oracle's value {value} is Coq's {in_coq}",
            f"forall Π : prototypes plane, {given}{in_coq} = {_number(value.as_fraction())}",
            "evaluate",
        )


def goals() -> list[Goal]:
    def points(*pairs: tuple[int, int]) -> list[Point]:
        return [(Fraction(a, 24), Fraction(b, 24)) for a, b in pairs]

    # The queries: a prototype, a point in spheres of both labels, and one in no sphere.
    instance = points((0, 0), (2, 5)), points((7, 1), (9, 4)), points((0, 0), (5, 2), (0, 12))
    return [
        *map(formula_goal, FORMULAS),
        *classifier_goals(),
        *(
            axiom_goal(*axiom)
            for axiom in axioms.STATEMENTS.items()
            if axiom[0] not in BEYOND_LEDGER
        ),
        *oracle_goals(*instance),
    ]


def _number(value: Fraction) -> str:
    return show(as_term(value), REAL)


def _point(point: Point) -> str:
    return f"({_number(point[0])}, {_number(point[1])})"
