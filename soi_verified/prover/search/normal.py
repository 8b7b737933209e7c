"""Normal forms: rational functions of atoms that are as simple as the hypotheses allow.

Logarithms of products and exponentials of sums are split, powers become exponentials, and
|x|, min and max go where their case is known. Each such step is a proved equation.
"""

from collections.abc import Callable, Mapping

from soi_verified.kernel import rules
from soi_verified.kernel.field import Field, identity, is_field_operation
from soi_verified.kernel.terms import BINDERS, BOOL, FOLDS, INT, KernelError, Term
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import apply
from soi_verified.prover.logic import subterms
from soi_verified.prover.search.context import Context
from soi_verified.prover.search.polynomials import Stuck, is_high_power, quotient_term
from soi_verified.prover.search.rewriting import rewrite, right_side

Rule = Callable[["Normal", Term], Theorem | None]


class Normal:
    """`laws` gives, for an operation, the rule that may rewrite it in simpler atoms."""

    def __init__(self, context: Context, laws: Mapping[str, Rule]) -> None:
        self.context = context
        self.laws = laws
        self._equations: dict[Term, Theorem | None] = {}
        self._simplified: dict[Term, Term] = {}

    def forget_failures(self) -> None:
        """Before a more patient round."""
        self.context.forget_failures()
        self._equations = {atom: found for atom, found in self._equations.items() if found}
        self._simplified.clear()

    def field(self, *terms: Term) -> Field:
        return Field(terms, {a: right_side(e) for a, e in self._equations_for(*terms).items()})

    def simplified(self, term: Term) -> Term:
        if term not in self._simplified:
            field = self.field(term)
            self._simplified[term] = quotient_term(*field.quotient(term), field.atoms)
        return self._simplified[term]

    def offset(self, term: Term) -> int:
        """The constant term of a polynomial with whole coefficients."""
        top = self.field(term).quotient(term)[0]
        return next((int(c.p) for powers, c in top.terms() if not any(powers)), 0)

    def equate(self, left: Term, right: Term) -> Theorem:
        """⊢ left = right, for terms with the same normal form."""
        theorem = identity(left, right, list(self._equations_for(left, right).values()))
        return apply(theorem, self.context.need(theorem.conclusion.args[0]))

    def atom_equations(self, *formulas: Term) -> dict[Term, Theorem]:
        """For each atom of the formulas that is not in normal form: ⊢ atom = its normal form."""
        found = {}
        for term in subterms(*formulas):
            if term.sort is not BOOL and term.args and self._is_atom(term):
                try:
                    if self._equation(term):
                        found[term] = self.equate(term, self.simplified(term))
                except (Stuck, KernelError):
                    continue
        return found

    def _is_atom(self, term: Term) -> bool:
        return not is_field_operation(term) or is_high_power(term)

    def _equations_for(self, *terms: Term) -> dict[Term, Theorem]:
        used: dict[Term, Theorem] = {}
        done: set[Term] = set()

        def visit(term: Term) -> None:
            if term in done:
                return
            if term in used:
                raise Stuck  # the laws have gone round in a circle
            if self._is_atom(term) and (equation := self._equation(term)):
                used[term] = equation
                visit(right_side(equation))
            elif is_high_power(term) and is_field_operation(term):
                raise Stuck
            elif is_field_operation(term):
                for arg in term.args:
                    visit(arg)
            done.add(term)

        self.context.effort.left()
        for term in terms:
            visit(term)
        return used

    def _equation(self, atom: Term) -> Theorem | None:
        if atom not in self._equations:
            self._equations[atom] = None
            law = self.laws.get(atom.op)
            try:
                self._equations[atom] = self._inside(atom) or (law(self, atom) if law else None)
            except (Stuck, KernelError):
                self._equations[atom] = None
        return self._equations[atom]

    def _inside(self, atom: Term) -> Theorem | None:
        """Put the atom's arguments in normal form."""
        if atom.op in ("if", "floor", "ceil") and atom.args[0].sort is not INT and atom.symbols:
            equations = self.atom_equations(*atom.args) if atom.op != "if" else {}
            return rewrite(atom, equations)
        args = atom.args[:-1] if atom.op in FOLDS else () if atom.op in BINDERS else atom.args
        changed = {a: self.simplified(a) for a in args if a.sort is not BOOL}
        equations = {a: self.equate(a, new) for a, new in changed.items() if new is not a}
        if not equations:
            return None
        new = [changed.get(a, a) for a in args]
        same = rules.congruence(atom, Term(atom.op, (*new, *atom.args[len(args) :]), atom.data))
        return apply(same, *(equations[a] for a in args if a in equations))
