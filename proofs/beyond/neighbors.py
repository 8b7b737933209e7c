"""Thm 3 without (H*), and solved for the Bayes risk."""

from soi_verified.proofs.neighbors.drakopoulos import covariance_floor, minor_squared_gap
from soi_verified.proofs.neighbors.integrals import integrated, keep_integrable
from soi_verified.proofs.neighbors.main import (
    main,
    main_bound,
    tight_example,
    vanishes_for_two_classes,
    with_covariance,
)
from soi_verified.proofs.neighbors.setting import *

from soi_verified.formulas import neighbors
from soi_verified.ledger import *

allowance = integral(allowance_x)
_ceiling_x = neighbors.allowance_bound(TERMS, minor(delta))


@Claim(
    id="beyond.unconditional",
    where="Thm 3",
    summary="Without (H*), Thm 3 holds with the integral of V(a − b)/4 on the minor classes added. "
    "That is at most the integral of Σ δᵢ²/4, and 0 for two classes.",
    given=[*PROBLEM, H, SUP_BAYES.above],
    shows=all_of(
        risk <= main_bound + allowance,
        implies(integrable(x, _ceiling_x), allowance <= integral(_ceiling_x)),
        implies(equal(c, 2), equal(allowance, 0)),
    ),
    example=lambda: two_points("3/5 0 2/5", "3/5 2/5 0", mass_of_s="0"),
    stronger=risk < main_bound + allowance,
    trials=random_problem,
)
def unconditional(proof: Proof) -> None:
    keep_integrable(proof)
    floor = proof.use(covariance_floor)
    below = integrated(proof, proof.derive(-covariance_x <= allowance_x, floor))
    total = proof.have("integrate", -integral(covariance_x) <= allowance, below)
    proof.have(
        "add it to the bound", risk <= main_bound + allowance, total, proof.use(with_covariance)
    )
    goal = for_each(i, 1, c - 1, body_at(minor_squared_gap, i) <= body_at(_ceiling_x.args[0], i))
    each = termwise(proof.derive(goal, *MINOR.values()))
    above = proof.have("by (H)", allowance_x <= _ceiling_x, each, floor)
    with proof.supposing(integrable(x, _ceiling_x)):
        proof.have("integrate", allowance <= integral(_ceiling_x), integrated(proof, above))
    with proof.supposing(equal(c, 2)):
        vanishes_for_two_classes(proof, allowance_x)


@lemma
def _solved(classes: Term, least: Term, y: Term, deviation: Term) -> Theorem:
    """The smaller root of Thm 3's parabola."""
    floor = neighbors.bayes_lower_bound(TERMS, classes, y, deviation)
    (radicand,) = (part.args[0] for part in subterms(floor) if part.op == "sqrt")
    given = (classes >= 2) & (y <= neighbors.main_bound(classes, least, deviation))
    vertex = 2 * neighbors.headroom(classes, least) - neighbors.beta(classes) * deviation
    square = follows(implies(given, vertex**2 <= radicand))
    root = _below_root(vertex, radicand)
    return follows(
        implies(given, (radicand >= 0) & (floor <= least)),
        follows(implies(given, root.conclusion.args[1]), square, root),
    )


@lemma
def _below_root(value: Term, radicand: Term) -> Theorem:
    return follows(implies(value**2 <= radicand, (radicand >= 0) & (value <= sqrt(radicand))))


def _floor(y: Term) -> Term:
    return neighbors.bayes_lower_bound(TERMS, c, y, bayes_deviation)


@Claim(
    id="beyond.bayes-lower",
    where="§4",
    summary="Solving for P* gives a lower bound on the Bayes risk of every "
    "distribution: from P_S less the added term, or under (H*) from P_S itself.",
    given=[*PROBLEM, H, SUP_BAYES.above],
    shows=(_floor(risk - allowance) <= bayes) & implies(H_STAR.formula, _floor(risk) <= bayes),
    example=tight_example,
    stronger=_floor(risk - allowance) < bayes,
    trials=random_problem,
)
def bayes_lower(proof: Proof) -> None:
    keep_integrable(proof)
    bound = proof.use(unconditional, part=risk <= main_bound + allowance)
    solved = proof.detach(_solved(c, bayes, risk - allowance, bayes_deviation), bound)
    proof.keep(proof.then("solve the quadratic", solved))
    with proof.supposing(H_STAR.formula) as under_h_star:
        solved = proof.detach(_solved(c, bayes, risk, bayes_deviation), proof.use(main))
        proof.then("likewise", solved)
    proof.keep(under_h_star.theorem)
