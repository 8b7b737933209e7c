"""Replacing parts of terms, with or without a proof, and steps that are only linear."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache

from soi_verified.kernel import rules
from soi_verified.kernel.syntax import all_of, equal, implies
from soi_verified.kernel.terms import BINDERS, BOOL, FOLDS, INT, Term, is_variable, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.prover.lemma import PATIENCE, apply, follows, lemma
from soi_verified.prover.logic import subterms

RELATIONS = ("lt", "le", "eq")
_LINEAR = (*RELATIONS, "number", "add", "sub", "neg", "abs", "min", "max", "if")
_CONNECTIVES = ("not", "and", "or", "implies")


def variables(*terms: Term) -> list[Term]:
    """The free variables, by name."""
    symbols = {symbol for term in terms for symbol in term.symbols if not symbol.domain}
    return sorted((symbol() for symbol in symbols), key=repr)


def uses(term: Term, x: Term) -> bool:
    return x.data in term.symbols


def signed_summands(term: Term, sign: int = 1) -> list[tuple[int, Term]]:
    signs = {"add": (1, 1), "sub": (1, -1), "neg": (-1,)}.get(term.op)
    if signs is None:
        return [(sign, term)]
    return [p for s, a in zip(signs, term.args, strict=True) for p in signed_summands(a, sign * s)]


def relations(*formulas: Term) -> list[Term]:
    """The comparisons of numbers within the formulas, outside binders."""
    return [t for t in subterms(*formulas) if t.op in RELATIONS and t.args[0].sort is not BOOL]


def replace(root: Term, table: Mapping[Term, Term]) -> Term:
    """Replace the outermost occurrences of the keys, outside the bodies of binders."""
    return _mapped(root, table.get)


def rewrite(root: Term, equations: Mapping[Term, Theorem]) -> Theorem | None:
    """⊢ root = what `replace` makes of it, or None if that is the same term."""

    @cache
    def visit(term: Term) -> Theorem | None:
        if term in equations:
            return equations[term]
        steps = [visit(arg) for arg in _open_arguments(term)]
        if not any(steps):
            return None
        args = list(term.args)
        for position, step in enumerate(steps):
            args[position] = right_side(step) if step else args[position]
        changed = [s for s in steps if s and s.conclusion.args[0] is not right_side(s)]
        return apply(rules.congruence(term, Term(term.op, args, term.data)), *changed)

    return visit(root)


def rewritten(fact: Theorem, equations: Mapping[Term, Theorem]) -> Theorem:
    step = rewrite(fact.conclusion, equations)
    return apply(_forwards(*step.conclusion.args), step, fact) if step else fact


def after_rewriting(
    formula: Term, equations: Mapping[Term, Theorem], prove: Callable[[Term], Theorem]
) -> Theorem:
    """Prove a formula by proving what the equations make of it."""
    step = rewrite(formula, equations)
    if step is None:
        return prove(formula)
    return apply(_backwards(*step.conclusion.args), step, prove(right_side(step)))


def right_side(equation: Theorem) -> Term:
    return equation.conclusion.args[1]


def linear(goal: Term, *facts: Theorem, integers: bool = False) -> Theorem:
    """A step of logic and linear arithmetic. The solver sees nothing of the other parts."""
    names: dict[Term, Term] = {}

    def hidden(term: Term) -> Term | None:
        scaled = (term.op == "mul" and "number" in (term.args[0].op, term.args[1].op)) or (
            term.op == "div" and term.args[1].op == "number" and term.args[1].data != 0
        )
        rounded = integers and term.op in ("floor", "ceil")
        if term.op in (*_LINEAR, *_CONNECTIVES) or scaled or rounded:
            return None
        return names.setdefault(term, variable(f"v{len(names)}", term.sort))

    skeleton = _mapped(implies(all_of(*(f.conclusion for f in facts)), goal), hidden)
    instance = rules.instantiate(_valid(skeleton, integers), {v: t for t, v in names.items()})
    return apply(instance, *facts)


def is_fold_or_entry(term: Term) -> bool:
    return term.op in FOLDS or (term.op == "symbol" and bool(term.args))


def is_entry(term: Term) -> bool:
    """Whether this is a value of an unknown function, or a fold over such values."""
    return term.op in ("symbol", *FOLDS) and any(symbol.domain for symbol in term.symbols)


def is_integer_variable(term: Term) -> bool:
    return is_variable(term) and term.sort is INT


@lru_cache(maxsize=4096)
def _valid(skeleton: Term, integers: bool) -> Theorem:
    strategy = "smt" if integers or len(skeleton.symbols) > 12 else "qfnra-nlsat"
    return follows(skeleton, integers=integers, only=(strategy, PATIENCE))


def _open_arguments(term: Term) -> tuple[Term, ...]:
    return term.args[:-1] if term.op in BINDERS else term.args


def _mapped(root: Term, change: Callable[[Term], Term | None]) -> Term:
    @cache
    def visit(term: Term) -> Term:
        if (changed := change(term)) is not None:
            return changed
        args = [visit(arg) for arg in _open_arguments(term)]
        return Term(term.op, (*args, *term.args[len(args) :]), term.data) if args else term

    return visit(root)


@lemma
def _forwards(p: Term, q: Term) -> Theorem:
    return follows(implies(equal(p, q) & p, q))


@lemma
def _backwards(p: Term, q: Term) -> Theorem:
    return follows(implies(equal(p, q) & q, p))
