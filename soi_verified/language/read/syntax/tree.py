"""A formula as it was written, and its syntax tree."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from soi_verified.errors import InputError
from soi_verified.language.names import key, subscripted

LONGEST_TEXT = 20_000
DEEPEST_NESTING = 400
LOGICAL = ("chain", "in", "and", "or", "not", "implies", "iff", "truth")
_SHOWN = 36  # characters on each side of a marked place


class Source:
    """One formula's text. `place` says where it came from, in an error."""

    def __init__(self, text: str, place: str, is_latex: bool = False) -> None:
        self.place, self.text = place, " ".join(text.replace("\ufeff", "").split())
        self.is_latex = is_latex or bool(re.search(r"[\\$∑∏∫]|[_^] ?\{", self.text))
        if len(text) > LONGEST_TEXT:
            raise self.error(f"it is longer than the limit of {LONGEST_TEXT:,} characters")
        if not self.text:
            raise self.error("it is empty")

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")

    def error_at(self, start: int, end: int, cause: str) -> InputError:
        """The cause, over the text with the place marked."""
        first = max(start - _SHOWN, 0)
        end = min(end, start + 2 * _SHOWN)
        line = "".join(c if c.isprintable() else "?" for c in self.text[first : end + _SHOWN])
        return self.error(f"{cause}\n  {line}\n  {' ' * (start - first)}{'^' * (end - start or 1)}")

    def too_deep(self) -> InputError:
        return self.error(f"it is nested more deeply than the limit of {DEEPEST_NESTING}")


@dataclass(frozen=True, eq=False)
class Node:
    """A piece of a formula.

    | kind | name | args |
    |---|---|---|
    | number, name, truth | as written | |
    | infinity | | |
    | entry, call | the sequence or function | |
    | brackets | the two brackets, or none for TeX's braces | the items |
    | add, sub, mul, div, floordiv, mod, pow, neg | for mul, its sign, or none if it is implied | |
    | chain | the comparisons, between spaces | the sides |
    | in | | a number, a range |
    | and, or, not, implies, iff, if, transpose | | |
    | bind | Sum, forall, Limit, … | the variable, the body, a range |

    A range is an interval or a span of integers, whose name is its two brackets; a place that is
    approached (towards), whose name is the side; where a sum starts (from); members of a finite
    set; reals; points; space (ℝᵈ); unlimited; or anything, if none was written.
    """

    kind: str
    name: str
    args: tuple[Node, ...]
    source: Source
    start: int
    end: int
    depth: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "depth", 1 + max((arg.depth for arg in self.args), default=0))
        if self.depth > DEEPEST_NESTING:
            raise self.source.too_deep()

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def error(self, cause: str) -> InputError:
        text = self.text if len(self.text) <= 60 else f"{self.text[:57]}..."
        return self.source.error_at(self.start, self.end, f"'{text}' {cause}")

    def as_(self, kind: str, *args: Node, name: str = "") -> Node:
        """Another node for the same piece of text."""
        return replace(self, kind=kind, name=name, args=args)

    @property
    def bare(self) -> Node:
        """Without the brackets that only group it."""
        node = self
        while node.kind == "brackets" and len(node.args) == 1:
            node = node.args[0]
        return node

    @property
    def is_logical(self) -> bool:
        node = self.bare
        return node.kind in LOGICAL or node.name in ("forall", "exists")

    @cached_property
    def free(self) -> frozenset[str]:
        """The names that stand alone in it and are not bound."""
        if self.kind == "bind" and self.name != "Derivative":
            x, body, where = self.args
            return where.free.union(name for name in body.free if not _uses(name, x.name))
        own = frozenset([self.name] if self.kind == "name" else [])
        return own.union(*[arg.free for arg in self.args])

    def mentions(self, name: str) -> bool:
        """Whether the name is free in it, perhaps as a subscript."""
        return any(_uses(other, name) for other in self.free)

    def walk(self) -> Iterator[Node]:
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack += node.args[::-1]

    def scoped(self, outer: Mapping[str, Node]) -> Iterator[tuple[Node, Mapping[str, Node]]]:
        """Each node but the binders' variables, with the binder of each bound name."""
        stack = [(self, outer)]
        while stack:
            node, bound = stack.pop()
            yield node, bound
            if node.kind == "bind":
                x, body, where = node.args
                stack += [(where, bound), (body, {**bound, x.name: node})]
            else:
                stack += [(arg, bound) for arg in node.args[::-1]]

    def conjuncts(self) -> list[Node]:
        node = self.bare
        return [p for arg in node.args for p in arg.conjuncts()] if node.kind == "and" else [node]


def _uses(name: str, variable: str) -> bool:
    return key(variable) in (key(name), key(subscripted(name)[1]))
