"""What a user's claim and hypotheses say, as one formula."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from soi_verified.errors import InputError
from soi_verified.kernel.syntax import TRUE, all_of, implies
from soi_verified.kernel.terms import BINDERS, INT, POINT, REAL, Symbol, Term, is_variable, variable
from soi_verified.language.names import subscripted
from soi_verified.language.read import conditions, indices
from soi_verified.language.read.functions import BUILT_IN, COVERING, Formula
from soi_verified.language.read.kinds import KINDS, UNSORTED, Kinds
from soi_verified.language.read.reader import Reader
from soi_verified.language.read.spelling import plain_name, trees
from soi_verified.language.read.syntax.cursor import Vocabulary
from soi_verified.language.read.syntax.tree import Node, Source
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
    _require_one_space(notation)
    plain = [h for h in hypotheses if not any(s.domain == (INT,) for s in h.symbols)]
    fixed, claimed = ({s.name for t in terms for s in t.symbols} for terms in (plain, claims))
    free = [variable(name, INT) for name in kinds.free_indices(fixed, claimed)]
    _require_untied(kinds.claims, plain, claimed)
    notes = tuple(dict.fromkeys(_notes(kinds, hypotheses, claimed, free)))
    found = []
    for claim, count in zip(claims, counts, strict=True):
        given = indices.closed(
            [h for h in hypotheses[:count] if h is not TRUE], claim, free, notation
        )
        assumed = conditions.implicit([claim, *given], notation.kinds, reader.dimension)
        found.append(Statement(tuple(given), claim, tuple(assumed), notation, notes))
    return found


def _notes(
    kinds: Kinds, hypotheses: Sequence[Term], claimed: set[str], free: Sequence[Term]
) -> Iterator[str]:
    for name in kinds.looks_like_entries()[:1]:
        yield f"{name} is read as one name; if it is an entry, declare {subscripted(name)[0]}:seq"
    for hypothesis in hypotheses:
        entries = [
            t for t in conditions.subterms(hypothesis) if t.op == "symbol" and INT in t.data.domain
        ]
        pairs = (
            a.args[0].symbols & b.args[0].symbols
            for a, b in combinations(entries, 2)
            if a.data == b.data
        )
        for n in sorted(
            {s.name for shared in pairs for s in shared if not s.domain and s() not in free}
        )[:1]:
            yield f"{n} is one fixed integer here; for every one, add: for {n} in 0..oo"
    calls = (
        t for t in conditions.subterms(*hypotheses) if t.op == "symbol" and REAL in t.data.domain
    )
    for name in sorted({x.data.name for t in calls for x in t.args if is_variable(x)} - claimed)[
        :1
    ]:
        yield f"{name} is one fixed number here; for every one, write forall({name}, …)"


def _require_one_space(notation: Notation) -> None:
    kinds = {kind: s.name for s, kind in notation.kinds.items() if POINT in (*s.domain, s.sort)}
    if "random" in kinds and len(kinds) > 1:
        other = next(name for kind, name in kinds.items() if kind != "random")
        raise InputError(
            f"one statement cannot have both random names ({kinds['random']}) and points ({other})"
        )


def _require_untied(claims: Sequence[Node], given: Sequence[Term], claimed: set[str]) -> None:
    """Given y == x², y is still a constant in an integral over x, which is not what was meant."""
    for node in (node for tree in claims for node in tree.walk() if node.kind == "bind"):
        x, is_limit = node.args[0], node.name in ("Limit", "O", "as")
        for h in (part for hypothesis in given for part in conditions.conjuncts(hypothesis)):
            names = {symbol.name for symbol in h.symbols}
            if is_limit and x.name not in claimed:
                tied = names & claimed
            else:
                sides = h.args if h.op == "eq" else ()
                tied = {y.data.name for y in sides if is_variable(y)} & node.args[1].free
            is_moving = node.name == "Derivative" or x.name not in claimed
            if x.name in names and is_moving and (tied := tied - {x.name}):
                raise x.error(
                    f"moves here while {min(tied)} stays fixed, but a hypothesis ties the two;"
                    " write that name out, or drop the hypothesis"
                )
