"""§3: the exact form of the risk at a point, eqs. (5) to (8) and after."""

from soi_verified.proofs.neighbors.bayes import minor_classes
from soi_verified.proofs.neighbors.setting import *

from soi_verified.formulas import neighbors
from soi_verified.ledger import *

a_i, b_i = minor(a).at(i), minor(b).at(i)


def _minor_sum(body: Term) -> Term:
    return sum_over(i, 1, c - 1, body)


_overlap = _minor_sum(a_i * b_i)
_own = _minor_sum(a_i * (1 - bayes_x - a_i))
_correction = _minor_sum((b_i - a_i) * (1 - bayes_x - a_i))
_STEPS = {
    "eq. (6)": equal(risk_x, 1 - (1 - bayes_x) * (1 - _minor_sum(b_i)) - _overlap),
    "eq. (7)": equal(risk_x, bayes_x + _minor_sum(b_i * (1 - bayes_x - a_i))),
    "write b as a + (b − a)": equal(risk_x, bayes_x + _own + _correction),
    "the first sum": equal(_own, bayes_x - neighbors.beta(c) * bayes_x**2 - variance_x),
    "eq. (8)": equal(risk_x, cover_hart_x - variance_x + _correction),
    "the shifts cancel": equal(_minor_sum(b_i - a_i), -shift),
    "what is left of the second sum": equal(
        -_minor_sum((b_i - a_i) * a_i) - variance_x, -_overlap + bayes_x**2 / (c - 1)
    ),
    "multiply out Cov": equal(
        covariance_x, _overlap - bayes_x**2 / (c - 1) + bayes_x * shift / (c - 1)
    ),
}
EXACT_RISK = equal(risk_x, cover_hart_x - shift * headroom_x - covariance_x)


@Claim(
    id="neighbors.decomposition",
    where="eqs. (5)–(8)",
    summary="Each step holds, to P_S(x) = 2P*(x) − βP*(x)² − (b_m − a_m)(1 − βP*(x)) − Cov.",
    given=PROBLEM,
    shows=all_of(*_STEPS.values(), EXACT_RISK),
    example=lambda: two_points("3/5 0 2/5", "3/5 2/5 0"),
    stronger=risk_x <= cover_hart_x - shift * headroom_x,
    trials=random_problem,
)
def decomposition(proof: Proof) -> None:
    shares = proof.use(minor_classes)
    split = split_bayes_class(proof, neighbors.dot(TERMS, row(a), row(b)))
    goal = equal(risk_x, 1 - a(x, m(x)) * b(x, m(x)) - _overlap)
    agreement = proof.have("split the Bayes class off eq. (5)", goal, risk_x, split)
    for name, step in {**_STEPS, "collect": EXACT_RISK}.items():
        unfolded = [term for term in (variance_x, covariance_x) if term.data in step.symbols]
        sums = multiplied_out(step, _overlap, *map(body_of, unfolded))
        proof.have(name, step, agreement, shares, sums, *unfolded)


overall_square = Claim(
    id="neighbors.decomposition-overall-square",
    where="eq. (8)",
    summary="Eq. (8) holds if its P*² is the square of the overall Bayes risk.",
    given=PROBLEM,
    shows=equal(risk_x, 2 * bayes_x - neighbors.beta(c) * bayes**2 - variance_x + _correction),
    example=lambda: two_points("1 0", "3/4 1/4"),
    finding=Finding(
        Kind.MISPRINT,
        "In the text examined, eq. (8) and the lines below it have P*² with no argument. It must "
        "be P*(x)², as the rest of the proof takes it to be.",
        ["neighbors.decomposition"],
    ),
)
