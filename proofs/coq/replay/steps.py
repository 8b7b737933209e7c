"""Turns each rule of the kernel into a Coq term. A step that is used twice becomes a lemma."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from textwrap import shorten

from soi_verified.kernel.axioms import analysis
from soi_verified.kernel.terms import BOOL, INT, Term, fresh
from soi_verified.language.write.printing import to_text
from soi_verified.prover.transcript import Inference

from . import enclosures, fractions, slopes
from .leaves import Fact, Leaves
from .scope import Lemma, Scope, conjunction, conjuncts, own_powers
from .solver import Item, NoCertificate

_DEEPEST = 30  # steps within one lemma
_NEVER_NAMED = ("assume", "conjunct", "instantiate")  # these are as short as a lemma's name


class UncertifiedStep(Exception):
    """Names a step that could not be written for Coq, and says why."""


class Steps:
    """`lemmas` holds the text of each, after those that it uses."""

    def __init__(self, roots: Iterable[Inference], leaves: Leaves) -> None:
        self.lemmas: dict[str, str] = {}
        self._leaves = leaves
        self._named: dict[Inference, Lemma] = {}
        steps = in_order(roots, lambda step: step.premises)
        self._uses = Counter(premise for step in steps for premise in step.premises)

    def lemma(self, root: Inference) -> Lemma:
        """The step as a lemma, with all that it needs."""
        steps = in_order([root], self._needed)
        depths: dict[Inference, int] = {}
        named = {
            premise
            for step in steps
            for premise in self._needed(step)
            if (step.rule == "instantiate" and premise.rule != "instantiate")
            or (
                (self._uses[premise] > 1 or step.rule == "conjunct")
                and premise.rule not in _NEVER_NAMED
            )
        }
        for step in steps:
            depths[step] = 1 + max((depths[p] for p in self._needed(step)), default=0)
            if step is root or step in named or depths[step] > _DEEPEST:
                self._name(step)
            depths[step] *= step not in self._named
        return self._named[root]

    def _name(self, step: Inference) -> None:
        if step not in self._named:
            scope = Scope()
            proof = self._proof(step, scope)
            self._named[step] = self._add(*scope.lemma(step.hypotheses, step.conclusion, proof))

    def _add(self, lemma: Lemma, text: str) -> Lemma:
        self.lemmas.setdefault(lemma.head.split()[0], text)
        return lemma

    def _needed(self, step: Inference) -> Sequence[Inference]:
        if step in self._named:
            return ()
        if step.rule == "arithmetic":
            facts = [premise.conclusion for premise in step.premises]
            used = _naming(step, partial(self._leaves.used, step.conclusion, facts))
            return [step.premises[n] for n in used]
        return step.premises[:1] if step.rule == "well defined" else step.premises

    def _proof(self, step: Inference, scope: Scope) -> str:
        if step in self._named:
            return scope.apply(self._named[step])
        formula, proofs = step.conclusion, [partial(self._proof, p, scope) for p in step.premises]
        match step.rule:
            case "assume":
                return scope.hypothesis(formula)
            case "discharge":
                with scope.supposing(formula.args[0]) as name:
                    return f"(fun {name} : {scope.show(formula.args[0])} => {proofs[0]()})"
            case "modus ponens" if self._is_cut(*step.premises):
                implication, premise = step.premises
                with scope.supposing(premise.conclusion, proofs[1]()):
                    return self._proof(implication.premises[0], scope)
            case "modus ponens":
                return f"({proofs[0]()} {proofs[1]()})"
            case "conjoin":
                return conjunction([proof() for proof in proofs])
            case "conjunct":
                return conjuncts(step.premises[0].conclusion.args, proofs[0]())[formula]
            case "generalize":
                return f"(fun {scope.binder(step.terms[0])} => {proofs[0]()})"
            case "specialize":
                value, integer = step.terms[0], step.premises[0].conclusion.data is INT
                whole = f" {scope.whole(value)}" if integer else ""
                return f"({proofs[0]()} {scope.show(value)}{whole})"
            case "instantiate":
                return self._instance(step, scope)
            case "induction":
                (start, n), claim = formula.args[0].args, formula.args[1]
                return (
                    f"(whole_induction (fun {scope.show(n)} => {scope.show(claim)}) "
                    f"{scope.whole(start)} {scope.whole(n)} {proofs[0]()} "
                    f"(fun {scope.binder(n)} => {proofs[1]()}))"
                )
            case "well defined":
                return proofs[0]()
        facts = [Fact(p.conclusion, proof) for p, proof in zip(step.premises, proofs, strict=True)]
        return _naming(step, partial(self._decided, step, facts, scope))

    def _is_cut(self, implication: Inference, premise: Inference) -> bool:
        """Whether part of a hypothesis can stand for the premise. Coq is slow on nested cuts."""
        while premise.rule == "conjunct" and premise not in self._named:
            premise = premise.premises[0]
        inline = implication not in self._named and premise not in self._named
        return inline and (implication.rule, premise.rule) == ("discharge", "assume")

    def _decided(self, step: Inference, facts: list[Fact], scope: Scope) -> str:
        """The rules that the kernel leaves to a library or a table."""
        formula = step.conclusion
        match step.rule:
            case "bisection" if formula.op == "lt":
                return enclosures.proof(formula, formula.args[1], self._leaves, scope)
            case "arithmetic" | "subdivision" | "bisection":
                return self._leaves.proof(formula, facts, scope)
            case "congruence":
                return self._congruence(formula, scope)
            case "axiom" if step.detail not in analysis.STATEMENTS:
                lemma = step.detail.replace("-", "_")
                return f"(ltac:({own_powers([formula])}by_lemma {lemma}) : {scope.show(formula)})"
            case "identity":
                inner = Scope()
                equations = {fact.formula: fact for fact in facts}
                proof = fractions.identity(formula, list(equations), inner)
                identity = self._add(*inner.lemma(equations, formula, proof))
                given = " ".join(equations[equation].proof() for equation in identity.hypotheses)
                return f"({scope.apply(identity._replace(hypotheses=()))} {given})"
            case "enclosure":
                return enclosures.proof(formula, formula.args[0].args[1], self._leaves, scope)
            case "monotone":
                return slopes.monotone(formula, step.terms[0], step.terms[1], self._leaves, scope)
        raise NoCertificate("Coq's standard library is given no counterpart of this rule")

    def _instance(self, step: Inference, scope: Scope) -> str:
        tables = []
        while step.rule == "instantiate" and step not in self._named:
            half = len(step.terms) // 2
            tables.append(dict(zip(step.terms[:half], step.terms[half:], strict=True)))
            step = step.premises[0]
        return scope.apply(self._named[step], tables[::-1])

    def _congruence(self, formula: Term, scope: Scope) -> str:
        equations, (left, right) = formula.args[0], formula.args[1].args
        differing = [n for n, side in enumerate(left.args) if side is not right.args[n]]
        if any(left.args[n].sort is BOOL for n in differing):
            return self._leaves.proof(formula, [], scope)
        listed = [equations] if len(differing) == 1 else equations.args
        given, proof = conjuncts(listed, "same"), f"(eq_refl {scope.show(left)})"
        for n, equation in zip(differing, listed, strict=True):
            hole = fresh("z", left.args[n].sort)
            context = Term(left.op, [*right.args[:n], hole, *left.args[n + 1 :]], left.data)
            function = f"(fun {scope.show(hole)} => {scope.show(context)})"
            proof = f"(eq_trans {proof} (f_equal {function} {given[equation]}))"
        proof = f"(iff_of_eq {proof})" if left.sort is BOOL else proof
        return f"(fun same : {scope.show(equations)} => {proof})"


def in_order(
    roots: Iterable[Inference], premises: Callable[[Inference], Sequence[Inference]]
) -> list[Inference]:
    """Each step once, after its premises."""
    done: dict[Inference, None] = {}
    waiting = [(root, False) for root in roots][::-1]
    while waiting:
        step, opened = waiting.pop()
        if opened:
            done[step] = None
        elif step not in done:
            waiting += [(step, True), *((premise, False) for premise in premises(step)[::-1])]
    return list(done)


def _naming(step: Inference, work: Callable[[], Item]) -> Item:
    try:
        return work()
    except NoCertificate as failure:
        name = f"axiom {step.detail}" if step.detail else step.rule
        shown = shorten(to_text(step.conclusion), 300, placeholder=" …")
        raise UncertifiedStep(
            f"the step “{shown}” ({name}) has no certificate: {failure}"
        ) from None
