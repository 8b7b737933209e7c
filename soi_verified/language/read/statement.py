"""What a user's claim and hypotheses say, as one formula."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from soi_verified.errors import InputError
from soi_verified.kernel.syntax import TRUE, all_of, implies
from soi_verified.kernel.terms import BINDERS, INT, Symbol, Term, variable
from soi_verified.language.read import conditions, doubts, indices
from soi_verified.language.read.functions import BUILT_IN, COVERING, Formula
from soi_verified.language.read.kinds import KINDS, UNSORTED, Kinds
from soi_verified.language.read.reader import Reader
from soi_verified.language.read.spelling import plain_name, trees
from soi_verified.language.read.syntax.cursor import Vocabulary
from soi_verified.language.read.syntax.tree import Source
from soi_verified.language.write.notation import Notation


@dataclass(frozen=True)
class Statement:
    """A hypothesis is met only where it is defined, so `guarded` adds those conditions.

    `implicit` holds what goes without saying, such as the laws of a metric. `notes` are for a user
    who is surprised by a verdict.
    """

    hypotheses: tuple[Term, ...]
    claim: Term
    implicit: tuple[Term, ...] = ()
    notation: Notation = field(default_factory=Notation)
    notes: tuple[str, ...] = ()

    @cached_property
    def guarded(self) -> list[Term]:
        found: list[Term] = []
        for hypothesis in conditions.conjuncts(all_of(*self.hypotheses, *self.implicit)):
            found += [*conditions.guards(hypothesis), hypothesis]
        return list(dict.fromkeys(found))

    @property
    def kinds(self) -> dict[Symbol, str]:
        """Of the names in it, in their order."""
        symbols = sorted(all_of(self.claim, *self.hypotheses).symbols, key=lambda s: s.name)
        return {s: self.notation.kinds[s] for s in symbols if s in self.notation.kinds}

    @property
    def is_refutable(self) -> bool:
        """`implicit` says nothing of a covering number under a sum, so a model may be spurious."""
        terms = conditions.subterms(self.claim, *self.hypotheses)
        return not any(term.op in BINDERS and COVERING in term.symbols for term in terms)

    @property
    def formula(self) -> Term:
        return implies(all_of(*self.guarded), self.claim) if self.guarded else self.claim


def read(
    claim: str,
    given: Sequence[str],
    kinds: Mapping[str, str],
    formulas: Mapping[str, Formula] | None = None,
) -> Statement:
    """`kinds` declares names, and `formulas` are further functions that may be called."""
    sources = [Source(text, f"hypothesis {n}") for n, text in enumerate(given, 1)]
    texts = [*((source, "formula") for source in sources), (Source(claim, "the claim"), "claim")]
    declared = declarations(kinds)
    vocabulary = Vocabulary(declared, BUILT_IN.union(formulas or ()))
    *hypotheses, conclusion = trees(texts, vocabulary)
    reader = Reader(Kinds(hypotheses, [conclusion], {}, declared), formulas or {})
    return statements(reader, [len(reader.kinds.hypotheses)])[0]


def declarations(kinds: Mapping[str, str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for text, kind in kinds.items():
        if (name := plain_name(text)) is None or (name in ("real", "int") and kind != UNSORTED):
            raise InputError(f"{text!r} is declared as {kind}, but is not a name")
        if kind not in (*KINDS, UNSORTED):
            raise InputError(f"the kind of {text!r} is {kind!r}, not one of {', '.join(KINDS)}")
        if kind != UNSORTED and found.get(name, kind) not in (kind, UNSORTED):
            raise InputError(f"{name} is declared both as {found[name]} and as {kind}")
        found[name] = found.get(name, kind) if kind == UNSORTED else kind
    return found


def statements(reader: Reader, counts: Sequence[int]) -> list[Statement]:
    """Each of the reader's claims, under so many of its hypotheses."""
    kinds, notation = reader.kinds, reader.notation
    hypotheses = list(map(reader.formula, kinds.hypotheses))
    claims = list(map(reader.formula, kinds.claims))
    doubts.require_one_space(notation)
    plain = [h for h in hypotheses if not any(s.domain == (INT,) for s in h.symbols)]
    fixed, claimed = ({s.name for t in terms for s in t.symbols} for terms in (plain, claims))
    free = [variable(name, INT) for name in kinds.free_indices(fixed, claimed)]
    doubts.require_untied(kinds.claims, plain, claimed)
    doubts.require_known_ends(kinds)
    notes = tuple(dict.fromkeys(doubts.notes(kinds, hypotheses, claimed, free)))
    found = []
    for claim, count in zip(claims, counts, strict=True):
        given = indices.closed(
            [h for h in hypotheses[:count] if h is not TRUE], claim, free, notation
        )
        assumed = conditions.implicit([claim, *given], notation.kinds, reader.dimension)
        found.append(Statement(tuple(given), claim, tuple(assumed), notation, notes))
    return found
