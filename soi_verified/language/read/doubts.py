"""Statements that may not say what was meant. Some are refused, and some get a note."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from soi_verified.errors import InputError
from soi_verified.kernel.terms import INT, POINT, REAL, Term, is_variable
from soi_verified.language.names import subscripted
from soi_verified.language.read import conditions
from soi_verified.language.read.kinds import Kinds
from soi_verified.language.read.syntax.tree import Node
from soi_verified.language.write.notation import Notation


def notes(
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
    for node in (node for tree in kinds.claims for node in tree.walk() if node.kind == "bind"):
        x, where = node.args[0].name, node.args[2]
        is_endless = node.name == "Limit" and where.args[0].kind == "infinity"
        if is_endless and x not in kinds.declared and kinds.of_variable(node) == "real":
            yield f"{x} runs over the reals in the limit; if it is an integer, declare it as int"
        if (
            node.name == "forall"
            and x not in claimed
            and any(x in h.free for h in kinds.hypotheses)
        ):
            yield f"the hypotheses on {x} do not reach the {x} that the claim quantifies"
    calls = (
        t for t in conditions.subterms(*hypotheses) if t.op == "symbol" and REAL in t.data.domain
    )
    for name in sorted({x.data.name for t in calls for x in t.args if is_variable(x)} - claimed)[
        :1
    ]:
        yield f"{name} is one fixed number here; for every one, write forall({name}, …)"


def require_one_space(notation: Notation) -> None:
    kinds = {kind: s.name for s, kind in notation.kinds.items() if POINT in (*s.domain, s.sort)}
    if "random" in kinds and len(kinds) > 1:
        other = next(name for kind, name in kinds.items() if kind != "random")
        raise InputError(
            f"one statement cannot have both random names ({kinds['random']}) and points ({other})"
        )


def require_known_ends(kinds: Kinds) -> None:
    """In "f(x) ≤ f(y) for all x ≤ y", a y that is nowhere else is not meant to be fixed."""
    formulas = [*kinds.hypotheses, *kinds.claims]
    for tree in (tree for tree in kinds.hypotheses if tree.name == "forall"):
        for y in (end for end in tree.args[2].args if end.kind == "name"):
            is_elsewhere = any(y.name in other.free for other in formulas if other is not tree)
            if y.name in tree.args[1].free and not is_elsewhere and kinds.of(y.name) == "real":
                raise y.error("could be fixed or quantified; write: for all x, y: x <= y implies …")


def require_untied(claims: Sequence[Node], given: Sequence[Term], claimed: set[str]) -> None:
    """Given y == x², y is still a constant in an integral over x, which is not what was meant."""
    nodes = [node for tree in claims for node in tree.walk()]
    moving = [(node, node.args[0]) for node in nodes if node.kind == "bind"]
    orders = [node for node in nodes if node.kind == "call" and node.name == "O"]
    moving += [(node, x) for node in orders for x in node.walk() if x.kind == "name"]
    for node, x in moving:
        is_limit = node.name in ("Limit", "O", "as")
        for h in (part for hypothesis in given for part in conditions.conjuncts(hypothesis)):
            names = {symbol.name for symbol in h.symbols}
            if is_limit and x.name not in claimed:
                tied = names & claimed
            else:
                sides = h.args if h.op == "eq" else ()
                tied = {y.data.name for y in sides if is_variable(y)} & node.free
            is_moving = node.name == "Derivative" or x.name not in claimed
            if x.name in names and is_moving and (tied := tied - {x.name}):
                raise x.error(
                    f"moves here while {min(tied)} stays fixed, but a hypothesis ties the two;"
                    " write that name out, or drop the hypothesis"
                )
