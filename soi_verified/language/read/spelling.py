"""The trees of several formulas, with one spelling for each name.

What a name is shows only in all the formulas together: whether f(x) is a call, or xy a product.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches

from soi_verified.errors import InputError
from soi_verified.language.names import GREEK, LETTERS, key, subscripted, with_subscript
from soi_verified.language.read.functions import USUAL
from soi_verified.language.read.syntax.cursor import Vocabulary
from soi_verified.language.read.syntax.parser import Parser
from soi_verified.language.read.syntax.tree import Node, Source

_LONGEST_RUN = 12
_MATHEMATICA = ("Gamma", "Zeta", "Erf", "Erfc", "Sign", "Round", "ArcSin", "ArcCos", "Cot", "Sec")


def plain_name(text: str) -> str | None:
    """A name as a formula spells it, where π is pi and \\hat{p} is p_hat."""
    try:
        head = Parser(Source(text, "a name"), Vocabulary({})).whole("head")
    except InputError:
        return None
    return None if head.args else head.name


def trees(texts: Sequence[tuple[Source, str]], vocabulary: Vocabulary) -> list[Node]:
    """Each text comes with the rule of the grammar that reads it."""
    parsers = [Parser(source, vocabulary) for source, _ in texts]
    found = [parser.whole(rule) for parser, (_, rule) in zip(parsers, texts, strict=True)]
    if functions := dict.fromkeys(_quantified_functions(parsers, found), "fn"):
        return trees(texts, replace(vocabulary, declared={**vocabulary.declared, **functions}))
    for run in _run_together(found, vocabulary):
        if not any(source.is_latex for source, _ in texts):
            raise run.error("could be one name or a product; write * in it, or declare the name")
        again = Source(run.source.text, run.source.place, is_latex=True)
        return trees([(again if s is run.source else s, rule) for s, rule in texts], vocabulary)
    _require_clear_calls(parsers, found, vocabulary)
    _require_one_subscript(found, vocabulary)
    spelling = _spelling(found, vocabulary)
    for tree in found:
        _require_one_spelling(tree, spelling, vocabulary)
    return [_respelt(tree, spelling, vocabulary) for tree in found]


def _is_named(node: Node, vocabulary: Vocabulary) -> bool:
    """Whether it bears a name of the user's."""
    if node.kind == "call":
        return node.name not in vocabulary.built_in or node.name in vocabulary.declared
    return node.kind in ("name", "entry", "head")


def _quantified_functions(parsers: Sequence[Parser], found: Sequence[Node]) -> Iterator[str]:
    """In ∀x f(x) ≥ 0, an undeclared f that is never without its argument is a function."""
    quantified = {
        node.args[0].name for tree in found for node in tree.walk() if node.name == "forall"
    }
    alone = _standing_alone(parsers, found)
    for parser in parsers:
        for head, brackets in parser.applied:
            is_new = key(head.name) not in alone and not parser.vocabulary.kind(head.name)
            is_short = len(head.name) == 1 or head.name in LETTERS
            if head.kind == "name" and is_new and is_short and brackets.bare.name in quantified:
                yield head.name


def _standing_alone(parsers: Sequence[Parser], found: Sequence[Node]) -> set[str]:
    heads = {head for parser in parsers for head, _ in parser.applied}
    nodes = (n for tree in found for n in tree.walk() if n.kind == "name" and n not in heads)
    return {key(node.name) for node in nodes}


def _run_together(found: Sequence[Node], vocabulary: Vocabulary) -> Iterator[Node]:
    """Names such as xy beside x and y, and logn beside n."""
    nodes = [node for tree in found for node in tree.walk() if node.kind in ("name", "entry")]
    names = {subscripted(node.name)[0] for node in nodes} | set(vocabulary.declared)
    pieces = {name for name in names if len(name) == 1 or name in GREEK} | {"e", "pi"}
    piece = f"(?:{'|'.join(map(re.escape, pieces))})"
    product = re.compile(f"{piece}{{2,}}|{piece}*(?:log|ln|sin|cos|tan|exp|sqrt){piece}+")
    for node in nodes:
        word = subscripted(node.name)[0]
        is_own = word in LETTERS or vocabulary.kind(word) or vocabulary.kind(node.name)
        is_typed = not (is_own or node.source.is_latex)
        if is_typed and len(word) <= _LONGEST_RUN and product.fullmatch(word):
            yield node


def _require_one_subscript(found: Sequence[Node], vocabulary: Vocabulary) -> None:
    """With a a sequence, a_{mn} is not meant as a name of its own."""
    for node in (node for tree in found for node in tree.walk() if node.kind == "name"):
        stem, subscript = subscripted(node.name)
        is_pair = len(subscript) == 2 and subscript.isalpha() and subscript not in LETTERS
        if is_pair and vocabulary.kind(stem) == "seq" and not vocabulary.kind(node.name):
            product = "*".join(subscript)
            raise node.error(f"could be a name or an entry; declare it, or write {stem}[{product}]")


def _require_clear_calls(
    parsers: Sequence[Parser], found: Sequence[Node], vocabulary: Vocabulary
) -> None:
    alone = _standing_alone(parsers, found)
    stems = {subscripted(name)[0] for name in alone} | {"pi", "e"}
    for head, brackets in (pair for parser in parsers for pair in parser.applied):
        name, stem = head.name, subscripted(head.name)[0]
        if vocabulary.kind(name) or brackets.kind != "brackets":
            continue
        is_number = (
            subscripted(key(name))[0] in stems or head.kind == "entry" or vocabulary.kind(stem)
        )
        if not is_number or brackets.bare.kind in ("name", "number", "brackets"):
            if name == "o" or key(name) in ("Theta", "Omega"):
                raise head.error(f"is not an order that is known; use O(…), or declare {name}:fn")
            close = get_close_matches(name.lower(), list(vocabulary.built_in), 1, 0.75)
            raise head.error(
                f"is not a known function; did you mean {close[0]}? If not, declare it"
                if close and len(name) > 2 and name not in LETTERS
                else f"could be a function or a factor; declare {name}:fn (or metric), or write *"
            )
    for node in (node for tree in found for node in tree.walk() if not vocabulary.kind(node.name)):
        is_function = node.name.lower() in USUAL or node.name in _MATHEMATICA
        if node.kind == "entry" and is_function and node.text.endswith("]"):
            raise node.error(f"looks like a call; write {node.name.lower()}(…), or declare a seq")
        is_plain = node.kind == "call" and node.text.startswith(f"{node.name}(")
        if is_plain and len(node.args) == 1 and key(node.name) in alone:
            raise node.error(f"could be a call or a product, as {node.name} is also a variable")


def _spelling(found: Sequence[Node], vocabulary: Vocabulary) -> Callable[[str], str]:
    """The declared spelling, or else the first in the alphabet of those that were used."""
    used = {node.name for tree in found for node in tree.walk() if _is_named(node, vocabulary)}
    used |= {part for name in used for part in subscripted(name)}
    plain = [name for name in used if not re.search(r"(^|_)var|_bold", name) or name == key(name)]
    chosen = {key(name): name for name in sorted(plain, reverse=True)}

    def spelling(name: str) -> str:
        if declared := vocabulary.declared_as(name):
            return declared
        name = chosen.get(key(name), key(name))
        stem, subscript = subscripted(name)
        return with_subscript(spelling(stem), spelling(subscript)) if subscript else name

    return spelling


def _require_one_spelling(tree: Node, spelling: Callable[[str], str], known: Vocabulary) -> None:
    """Side by side, ϵ and ε may be two names."""
    nodes = {node.name: node for node in tree.walk() if node.kind == "name"}
    counts = Counter(map(spelling, nodes))
    for node in nodes.values():
        if counts[spelling(node.name)] > 1:
            raise node.error("is spelt in two ways in this formula; use one, or declare both")
        if node.text in ("Pi", "PI") and not known.kind(node.name):
            raise node.error("could be π or a variable; write pi, or declare it")


def _respelt(node: Node, spelling: Callable[[str], str], vocabulary: Vocabulary) -> Node:
    name = spelling(node.name) if _is_named(node, vocabulary) else node.name
    args = [_respelt(arg, spelling, vocabulary) for arg in node.args]
    is_same = name == node.name and all(a is b for a, b in zip(args, node.args, strict=True))
    return node if is_same else node.as_(node.kind, *args, name=name)
