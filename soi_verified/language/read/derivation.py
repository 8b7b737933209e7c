"""Reading a derivation: declarations, hypotheses, definitions, and chains of comparisons."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from soi_verified.errors import InputError
from soi_verified.language.names import subscripted
from soi_verified.language.read.functions import BUILT_IN, Formula
from soi_verified.language.read.kinds import KINDS, UNSORTED, Definition, Kinds
from soi_verified.language.read.lines import KEYWORD, Line, lines
from soi_verified.language.read.reader import Reader
from soi_verified.language.read.spelling import plain_name, trees
from soi_verified.language.read.statement import Statement, statements
from soi_verified.language.read.syntax.cursor import Vocabulary
from soi_verified.language.read.syntax.parser import Parser
from soi_verified.language.read.syntax.tree import Node, Source

MOST_FORMULAS = 2000
_NO_KINDS = ("float", "double", "reals", "integer", "positive")


@dataclass(frozen=True)
class Chain:
    """Each step with its line, and what the steps together say of the two ends."""

    steps: tuple[tuple[int, Statement], ...]
    whole: Statement


@dataclass
class _Links:
    """A chain as it is gathered. Each step has its line, sign, and number of hypotheses above."""

    sides: list[Node]
    steps: list[tuple[int, str, int]] = field(default_factory=list)


def read_chains(text: str, prefix: str, formulas: Mapping[str, Formula]) -> list[Chain]:
    declared: dict[str, str] = {}
    texts = [entry for line in lines(text, prefix) for entry in _entries(line, prefix, declared)]
    heads = [Parser(s, Vocabulary({})).whole(rule) for _, s, rule in texts if rule == "head"]
    defined = {head.name: "fn" if head.args else UNSORTED for head in heads}
    vocabulary = Vocabulary(declared | defined, BUILT_IN.union(formulas))
    found = trees([(source, rule) for _, source, rule in texts], vocabulary)
    if sum(len(tree.args) if tree.kind == "steps" else 1 for tree in found) > MOST_FORMULAS:
        raise InputError(f"{prefix}there are more formulas than the limit of {MOST_FORMULAS:,}")
    hypotheses: list[Node] = []
    definitions: dict[str, Definition] = {}
    chains: list[_Links] = []
    for position, ((line, _, rule), tree) in enumerate(zip(texts, found, strict=True)):
        if rule == "formula":
            hypotheses += tree.conjuncts()
        elif rule == "head":
            earlier = [*found[:position], found[position + 1]]
            if any(tree.name in _names(other) for other in earlier):
                raise tree.source.error(
                    f"{tree.name} is already in use, so it cannot be defined here"
                )
            definitions[tree.name] = Definition(tree, found[position + 1])
            _require_single(definitions[tree.name], found, vocabulary.declared)
        elif rule == "steps":
            _extend(chains, tree, line, len(hypotheses))
    if not chains:
        raise InputError(f"{prefix}there is no step to check")
    return [_chain(links, hypotheses, definitions, declared, formulas) for links in chains]


def _entries(
    line: Line, prefix: str, declared: dict[str, str]
) -> Iterator[tuple[int, Source, str]]:
    """The formulas of a line, each with the rule that reads it. Declarations go into `declared`."""
    place = f"{prefix}line {line.number}"
    keyword = KEYWORD.fullmatch(line.text)
    word, rest = (keyword[1].lower(), keyword[2]) if keyword else ("", line.text)
    if word in KINDS:
        _declare(word, rest, place, declared)
    elif word == "let":
        head, *meaning = re.split(r":?==?|\\coloneqq", rest.replace("$", ""), maxsplit=1)
        if not meaning or plain_name(head.partition("(")[0].removesuffix("\\left")) is None:
            raise InputError(f"{place}: a definition looks like: let name = expression")
        yield line.number, Source(head, place), "head"
        yield line.number, Source(meaning[0], place, "$" in rest), "clause"
    else:
        yield line.number, Source(rest, place, line.is_latex), "formula" if word else "steps"


def _declare(kind: str, text: str, place: str, declared: dict[str, str]) -> None:
    """As in "int m n" and "int m, n, real eps". In "int n, float eps", float is no name."""
    entries = [entry.split() for entry in re.split("[,;]", text.rstrip("."))]
    for words in entries:
        for position, word in enumerate(words, 1):
            name = plain_name(word)
            if word.lower() in KINDS and position < len(words):
                kind = word.lower()
            elif name is None or (position < len(words) and (entries[1:] or word in _NO_KINDS)):
                raise InputError(f"{place}: {kind} takes names alone; a hypothesis needs given")
            elif declared.setdefault(name, kind) != kind:
                raise InputError(f"{place}: {name} is already declared as {declared[name]}")


def _names(tree: Node) -> set[str]:
    """Those that it leaves free, calls or defines."""
    named = (node.name for node in tree.walk() if node.kind in ("entry", "call", "head"))
    return {tree.name} if tree.kind == "head" else {*tree.free, *named}


def _all_names(*found: Node) -> set[str]:
    """With f for f'."""
    names = {node.name for tree in found for node in tree.walk()}
    return names | {name.rstrip("'") for name in names}


def _require_single(definition: Definition, found: Sequence[Node], known: Container[str]) -> None:
    """a_n = 1/n defines one number, and says nothing of a_2."""
    stem, subscript = subscripted(definition.head.name)
    for node in (
        node for tree in found for node in tree.walk() if subscript in definition.body.free
    ):
        is_sibling = node.kind == "name" and subscripted(node.name)[0] == stem != node.name
        if is_sibling and node.name not in known:
            raise node.error(
                f"is not defined by {definition.head.name}; define {stem}({subscript})"
            )


def _extend(chains: list[_Links], steps: Node, line: int, known: int) -> None:
    for sign, side in zip(steps.name.split(), steps.args, strict=True):
        if sign == "start":
            chains.append(_Links([side]))
            continue
        if not chains:
            raise steps.source.error(f"nothing comes before {sign}")
        if sign == "!=":
            raise steps.source.error("a step is =, <, <=, > or >=, and != does not chain")
        if {"<", ">"} <= {sign[0], *(earlier[0] for _, earlier, _ in chains[-1].steps)}:
            raise steps.source.error(
                "the chain turns round here, so it shows nothing of its ends; start a new one"
            )
        chains[-1].sides.append(side)
        chains[-1].steps.append((line, sign, known))


def _chain(
    links: _Links,
    hypotheses: Sequence[Node],
    definitions: Mapping[str, Definition],
    declared: Mapping[str, str],
    formulas: Mapping[str, Formula],
) -> Chain:
    """Kinds come from the chain, the hypotheses above it, and the definitions that they use."""
    sides = links.sides
    if not links.steps:
        raise sides[0].source.error("no comparison follows this expression")
    numbers, signs, counts = zip(*links.steps, strict=True)
    overall = min((sign for sign in signs if sign != "=="), key=len, default="==")
    pairs = [*zip(sides, signs, sides[1:], strict=False), (sides[0], overall, sides[-1])]
    claims = [replace(b, kind="chain", name=sign, args=(a, b)) for a, sign, b in pairs]
    given = hypotheses[: counts[-1]]
    names = _all_names(*given, *sides)
    for name, definition in reversed(list(definitions.items())):
        names |= _all_names(definition.body) if name in names else set()
    used = {name: definition for name, definition in definitions.items() if name in names}
    reader = Reader(Kinds(given, claims, used, declared), formulas)
    *steps, whole = statements(reader, [*counts, counts[-1]])
    return Chain(tuple(zip(numbers, steps, strict=True)), whole)
