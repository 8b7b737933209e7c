"""A place in a formula's tokens, and what the grammar must know of its names."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from soi_verified.errors import InputError
from soi_verified.language.names import key
from soi_verified.language.read.syntax.tokens import Token, tokens
from soi_verified.language.read.syntax.tree import Node, Source

NAMES = ("word", "letter", "accent")
APPLIED = ("fn", "metric")


@dataclass(frozen=True)
class Vocabulary:
    """f(x - 1) is a call only if f is `declared` as a function, or is `built_in` and undeclared."""

    declared: Mapping[str, str]
    built_in: Collection[str] = ()

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {key(name): name for name in sorted(self.declared)}

    def declared_as(self, spelling: str) -> str | None:
        return spelling if spelling in self.declared else self._by_key.get(key(spelling))

    def kind(self, spelling: str) -> str | None:
        return self.declared.get(self.declared_as(spelling) or "")

    @cached_property
    def words(self) -> set[str]:
        """The runs of letters that are one name in LaTeX too."""
        return {*self.declared, *(f"{name}(" for name in self.built_in)}


class Cursor:
    def __init__(self, source: Source, vocabulary: Vocabulary) -> None:
        self.source, self.vocabulary = source, vocabulary
        self.tokens, self.position = tokens(source, vocabulary.words), 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def peek(self, ahead: int) -> Token:
        return self.tokens[min(self.position + ahead, len(self.tokens) - 1)]

    def at(self, *kinds: str) -> bool:
        return self.next.kind in kinds

    def take(self) -> Token:
        token = self.next
        self.position += token.kind != "end"
        return token

    def accept(self, *kinds: str) -> Token | None:
        return self.take() if self.at(*kinds) else None

    def accept_word(self, word: str) -> bool:
        return self.next.text == word and self.accept("word") is not None

    def accept_script(self, script: str, *kinds: str) -> bool:
        """A subscript or a superscript of just these tokens, such as ^* or ^{\\prime\\prime}."""
        for run in ([script, *kinds], [script, "{", *kinds, "}"]):
            if [self.peek(n).kind for n in range(len(run))] == run and self.next.text == script:
                self.position += len(run)
                return True
        return False

    def expect(self, *kinds: str, wanted: str = "") -> Token:
        if not self.at(*kinds):
            raise self.missing(wanted or kinds[0])
        return self.take()

    def missing(self, wanted: str) -> InputError:
        found = self.source.text[self.next.start : self.next.end]
        where = f"before '{found}'" if found else "at the end"
        return self.error(f"{wanted} is needed {where}")

    def error(self, cause: str) -> InputError:
        return self.source.error_at(self.next.start, self.next.end, cause)

    def node(self, kind: str, first: Node | Token, *args: Node, name: str = "") -> Node:
        """A node that reaches from `first` to the last token taken."""
        end = max(self.tokens[self.position - 1].end, first.end)
        return Node(kind, name, args, self.source, first.start, end)
