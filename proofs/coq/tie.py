"""Writes the goals that tie the Coq development to the Python side, so that they cannot drift."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from inspect import signature
from typing import Any, NamedTuple, cast

from soi_verified.formulas import compression, covering, generalization, neighbors, spheres
from soi_verified.kernel import axioms
from soi_verified.kernel.terms import INT, POINT, REAL, Symbol, Term, as_term, variable
from soi_verified.oracle.spheres import SphereClassifier
from soi_verified.prover.symbolic import TERMS, Vector

from .printer import Printer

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
    compression.compression_weight,
    neighbors.cover_hart,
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
    declared = " ".join(map(Printer({s: s.name for s in symbols}).declare, symbols))
    return Goal(
        f"the formula {formula.__name__} is the one in Coq's theorems",
        f"forall {declared}, {premises}{_verbatim(term)} = {in_coq}",
        "same_formula",
    )


def classifier_goals() -> Iterator[Goal]:
    """f_Π and R(Π), for any number of prototypes in any space."""
    d, x = Symbol("d", (POINT, POINT)), variable("x", POINT)
    positives, negatives = (
        Vector(variable(f"(size {side})", INT), Symbol(f"entry x {side}", (INT,), POINT))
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
        equation = f"{_verbatim(term)} = Statements.{name} {arguments}"
        yield Goal(
            f"the formula {name} is the one in Coq's theorems",
            f"forall X (Π : prototypes X) (x : X), {equation}",
            "intros X Π x; same_classifier Π x",
        )


def counting_goals() -> Iterator[Goal]:
    """The formulas whose counts are natural numbers in Coq."""
    n, e = variable("(INR n)", INT), variable("(INR e)", INT)
    p, w = variable("p"), variable("w")
    a, b = (Vector(variable("(INR (S n))", INT), Symbol(name, (INT,))) for name in "ab")
    in_a, in_b = "(S n) (fun i => a (INR i))", "(fun i => b (INR i))"
    for formula, arguments, in_coq, proof in (
        (compression.binomial_tail, (n, e, p), "n e p", "same_tail"),
        (compression.compression_level, (n, e, p, w), "n e p w", "same_counts"),
        (neighbors.local_risk, (a, b), f"{in_a} {in_b}", "same_counts"),
        (neighbors.local_bayes_risk, (a,), in_a, "same_counts"),
    ):
        name, term = formula.__name__, cast(Callable[..., Term], formula)(TERMS, *arguments)
        yield Goal(
            f"the formula {name} is the one in Coq's theorems",
            "forall n e (p w : R) (a b : R -> R), (e <= n)%nat -> (forall i, 0 <= a i) -> "
            f"{_verbatim(term)} = Statements.{name} {in_coq}",
            proof,
        )


def axiom_goal(name: str, statement: Term) -> Goal:
    printer = Printer(own_powers=True)
    return Goal(
        f"the kernel's axiom {name} holds",
        printer.closure(sorted(statement.symbols, key=repr), printer.show(statement)),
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
        *counting_goals(),
        *(
            axiom_goal(*axiom)
            for axiom in axioms.STATEMENTS.items()
            if axiom[0] not in BEYOND_LEDGER
        ),
        *oracle_goals(*instance),
    ]


def _verbatim(term: Term) -> str:
    """A term whose symbols are named by Coq expressions."""
    return Printer({symbol: symbol.name for symbol in term.symbols}, own_powers=True).show(term)


def _number(value: Fraction) -> str:
    return _verbatim(as_term(value))


def _point(point: Point) -> str:
    return f"({_number(point[0])}, {_number(point[1])})"
