"""A sequence whose neighbours are in order is in order throughout."""

from contextlib import suppress
from functools import cache, lru_cache
from itertools import product

from soi_verified.kernel import rules
from soi_verified.kernel.axioms import a, i, m, n
from soi_verified.kernel.syntax import between, for_each, implies
from soi_verified.kernel.terms import INT, Term, body_at, fresh, substitute, variable
from soi_verified.kernel.theorem import Theorem
from soi_verified.language.evaluate import index_range
from soi_verified.prover.folds import induct
from soi_verified.prover.logic import at, derive, opened, over_range, subterms

_J, _K = variable("j", INT), variable("k", INT)


@lru_cache(maxsize=256)
def ordered(universal: Term) -> Theorem | None:
    """a[i] ≤ a[i + 1] for each i ⊢ j ≤ k → a[j] ≤ a[k]. Likewise for ≥, and for a[i − 1]."""
    if index_range(universal) is None:
        return None
    index = fresh("i", INT)
    first, last, relation = opened(universal, index)
    sequences = [symbol for symbol in relation.symbols if symbol.domain == (INT,)]
    if relation.op not in ("lt", "le") or len(sequences) != 1 or len(relation.symbols) != 2:
        return None
    sequence, present = sequences[0], subterms(relation)
    for shift, sign in product((0, 1), (1, -1)):
        pair = (
            (sequence(index - 1), sequence(index))
            if shift
            else (sequence(index), sequence(index + 1))
        )
        if all(entry in present for entry in pair):
            limits = (first - 1, last - 1) if shift else (first, last)
            table = {m: limits[0], n: limits[1], a(index): sign * sequence(index)}
            lemma = rules.instantiate(_transitive(), table)
            moved = [substitute(entry, {index: index + shift}) for entry in pair]
            same = map(rules.congruence, moved, (sequence(index), sequence(index + 1)))
            each = body_at(lemma.conclusion.args[0], index)
            with suppress(rules.NotProved):
                step = derive(each, at(rules.assume(universal), index + shift), *same)
                return rules.modus_ponens(lemma, rules.generalize(index, step))
    return None


@cache
def _transitive() -> Theorem:
    premise = rules.assume(for_each(i, m, n, a(i) <= a(i + 1)))
    formula = implies((m <= _J) & (n + 1 >= _K), a(_J) <= a(_K))
    chain = induct(
        _K, _J, formula, derive, lambda goal, before: derive(goal, before, at(premise, _K))
    )
    limits = [rules.assume(between(m, index, n + 1)) for index in (_J, _K)]
    each = derive(implies(_J <= _K, a(_J) <= a(_K)), chain, *limits)
    for index in (_K, _J):
        each = over_range(index, m, n + 1, each)
    return rules.discharge(premise.conclusion, each)
