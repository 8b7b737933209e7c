"""The rules of inference. Γ and Δ are sets of hypotheses."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from soi_verified.kernel.definedness import definedness
from soi_verified.kernel.smtlib import refutation_query
from soi_verified.kernel.solver import Z3
from soi_verified.kernel.syntax import all_of, equal, forall, implies
from soi_verified.kernel.terms import (
    BINDERS,
    INT,
    KernelError,
    Operand,
    Term,
    as_term,
    body_at,
    is_variable,
    substitute,
)
from soi_verified.kernel.theorem import Theorem, _derive

# z3's complete tactics. Some of its others look at only part of the space.
STRATEGIES = ("", "smt", "qfnra-nlsat")


class NotProved(KernelError):
    """The solver did not prove a goal. Its model, if it has one, is a hint and no more."""

    def __init__(self, status: str, model: dict[Term, Fraction] | None = None) -> None:
        super().__init__(status)
        self.status = status
        self.model = model or {}


def assume(formula: Term) -> Theorem:
    """A ⊢ A."""
    return _derive("assume", formula, hypotheses=[formula])


def discharge(formula: Term, theorem: Theorem) -> Theorem:
    """From Γ ⊢ B, infer Γ − {A} ⊢ A → B."""
    conclusion = implies(formula, theorem.conclusion)
    return _derive("discharge", conclusion, theorem, hypotheses=theorem.hypotheses - {formula})


def modus_ponens(implication: Theorem, premise: Theorem) -> Theorem:
    """From Γ ⊢ A → B and Δ ⊢ A, infer Γ ∪ Δ ⊢ B."""
    formula = implication.conclusion
    if formula.op != "implies" or formula.args[0] is not premise.conclusion:
        raise KernelError(f"{premise.conclusion} is not the premise of {formula}")
    return _derive("modus ponens", formula.args[1], implication, premise)


def conjoin(*theorems: Theorem) -> Theorem:
    """From each of A, B, …, infer their conjunction."""
    return _derive("conjoin", all_of(*(t.conclusion for t in theorems)), *theorems)


def conjuncts(theorem: Theorem) -> list[Theorem]:
    """From a conjunction, infer each of its parts."""
    if theorem.conclusion.op != "and":
        raise KernelError(f"{theorem.conclusion} is not a conjunction")
    return [_derive("conjunct", part, theorem) for part in theorem.conclusion.args]


def generalize(variable: Term, theorem: Theorem) -> Theorem:
    """From Γ ⊢ A(x), infer Γ ⊢ ∀x. A(x), where x is not free in Γ."""
    _require_arbitrary(variable, theorem)
    return _derive("generalize", forall(variable, theorem.conclusion), theorem, terms=[variable])


def specialize(theorem: Theorem, value: Operand) -> Theorem:
    """From Γ ⊢ ∀x. A(x), infer Γ ⊢ A(t)."""
    if theorem.conclusion.op != "forall":
        raise KernelError(f"{theorem.conclusion} is not universal")
    term = as_term(value)
    return _derive("specialize", body_at(theorem.conclusion, term), theorem, terms=[term])


def instantiate(theorem: Theorem, replacements: Mapping[Term, Operand]) -> Theorem:
    """Replace free variables and unknown functions, in the hypotheses and the conclusion alike."""
    table = dict(replacements)
    hypotheses = [substitute(hypothesis, table) for hypothesis in theorem.hypotheses]
    conclusion = substitute(theorem.conclusion, table)
    terms = [*table, *map(as_term, table.values())]
    return _derive("instantiate", conclusion, theorem, hypotheses=hypotheses, terms=terms)


def induction(index: Term, start: Operand, formula: Term, base: Theorem, step: Theorem) -> Theorem:
    """From Γ ⊢ A(s) and Δ ⊢ n ≥ s ∧ A(n) → A(n + 1), infer Γ ∪ Δ ⊢ n ≥ s → A(n).

    n is an integer variable that is free in neither Δ nor the integer s.
    """
    first = as_term(start)
    _require_arbitrary(index, step)
    if index.sort is not INT or first.sort is not INT or index.data in first.symbols:
        raise KernelError(f"cannot do induction on {index} from {first}")
    if base.conclusion is not substitute(formula, {index: first}):
        raise KernelError(f"{base.conclusion} is not the base case")
    successor = substitute(formula, {index: index + 1})
    if step.conclusion is not implies((index >= first) & formula, successor):
        raise KernelError(f"{step.conclusion} is not the inductive step")
    return _derive("induction", implies(index >= first, formula), base, step)


def congruence(left: Term, right: Term) -> Theorem:
    """⊢ s₁ = t₁ ∧ … → g(s₁, …) = g(t₁, …). Two folds may differ in their limits only."""
    if (left.op, left.data, len(left.args)) != (right.op, right.data, len(right.args)) or (
        left.op in BINDERS and left.args[-1] is not right.args[-1]
    ):
        raise KernelError(f"{left} and {right} are not the same operation")
    pairs = [equal(s, t) for s, t in zip(left.args, right.args, strict=True) if s is not t]
    return _derive("congruence", implies(all_of(*pairs), equal(left, right)))


def arithmetic(
    goal: Term,
    facts: Sequence[Theorem] = (),
    *,
    seconds: float,
    integers: bool = False,
    strategy: str = "",
) -> Theorem:
    """Infer a goal that z3 shows to follow from the facts by logic and polynomial arithmetic."""
    if strategy not in STRATEGIES:
        raise KernelError(f"{strategy!r} is not one of {STRATEGIES}")
    premises = tuple(facts)
    query = refutation_query(implies(all_of(*(p.conclusion for p in premises)), goal), integers)
    answer = Z3.check(query.text, seconds, strategy)
    if answer.status != "unsat":
        model = {term: answer.model[n] for n, term in query.constants.items() if n in answer.model}
        raise NotProved(answer.status, model)
    return _derive("arithmetic", goal, *premises, detail=query.text)


def well_defined(theorem: Theorem, defined: Theorem) -> Theorem:
    """Join a theorem to the proof that every term in it is defined. Verdicts ask for this."""
    if defined.conclusion is not definedness(theorem.conclusion):
        raise KernelError(f"it has not been shown that {theorem.conclusion} is defined")
    return _derive("well defined", theorem.conclusion, theorem, defined)


def _require_arbitrary(variable: Term, theorem: Theorem) -> None:
    if not is_variable(variable):
        raise KernelError(f"{variable} is not a variable")
    for hypothesis in theorem.hypotheses:
        if variable.data in hypothesis.symbols:
            raise KernelError(f"{variable} is free in the hypothesis {hypothesis}")
