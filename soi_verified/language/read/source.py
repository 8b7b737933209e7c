"""A formula's text, as mathematicians type it, turned into a Python syntax tree."""

import ast
import re
import unicodedata
import warnings
from collections.abc import Iterator

from soi_verified.errors import InputError

LONGEST_TEXT = 20_000
DEEPEST_NESTING = 400

_SIGNS = {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*", "÷": "/", "^": "**"}
_SIGNS |= {"'": "ʹ", "′": "ʹ", "’": "ʹ", "\N{MICRO SIGN}": "μ", "\ufeff": ""}
_RAISED = re.compile(r"(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)(\s*(?:\*\*|[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]))?")
_PI = re.compile(r"\bπ\b")
_KEYWORDS = re.compile(r"\b(lambda|del|as|is)\b")  # as good a name as any in mathematics
_MARK = "ˑ"


class Source:
    """One formula's text and syntax tree. `place` says where it came from, in an error."""

    def __init__(self, text: str, place: str) -> None:
        self.place, self.text = place, " ".join(text.split())
        if len(text) > LONGEST_TEXT:
            raise self.error(f"it is longer than the limit of {LONGEST_TEXT:,} characters")
        plain = " ".join(text.translate(str.maketrans(_SIGNS)).split())
        if not plain or "#" in plain:
            raise self.error("# is not an operator" if plain else "it is empty")
        plain = _PI.sub("pi", _RAISED.sub(self._exponent, plain))
        plain = re.sub(r"(?<![<>=!])=(?!=)", "==", _KEYWORDS.sub(rf"\1{_MARK}", plain))
        self.tree = self._parsed(plain)
        level: list[ast.AST] = [self.tree]
        for _ in range(DEEPEST_NESTING):
            level = [child for node in level for child in ast.iter_child_nodes(node)]
        if level:
            raise self._too_deep()
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Name):
                node.id = self.text_of(node)  # Python would merge ℓ with l, and ϵ with ε
                if not is_name(node.id):
                    raise self.error(
                        f"{node.id} is not a name; write * for a product, ^ for a power"
                    )

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.place}: {cause}")

    def text_of(self, node: ast.expr) -> str:
        return _shown(self._bytes[node.col_offset : node.end_col_offset].decode())

    def integer_names(self) -> Iterator[tuple[str, bool]]:
        """The free names that must be integers, each with whether it stands in a subscript."""
        return _integer_names(self.tree, set())

    def index_names(self) -> set[str]:
        return {name for node in ast.walk(self.tree) for name in _bound_by(node)}

    def _exponent(self, match: re.Match[str]) -> str:
        if match[2]:
            raise self.error("this exponent is unclear; write it with ^ and brackets")
        return f"**({unicodedata.normalize('NFKC', match[1]).replace('−', '-')})"

    def _parsed(self, plain: str) -> ast.expr:
        try:
            self._bytes = plain.encode()
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(plain, mode="eval").body
        except SyntaxError as error:
            near = _shown(plain[max((error.offset or 1) - 12, 0) :][:30])
            hint = "; write * between factors" if re.search(r"\d ?[a-zA-Z(]|\) ?\w", near) else ""
            raise self.error(f"{error.msg.split('. ')[0]}, near {near!r}{hint}") from None
        except (RecursionError, MemoryError):
            raise self._too_deep() from None
        except ValueError:
            raise self.error("it is not text") from None

    def _too_deep(self) -> InputError:
        return self.error(f"it is nested more deeply than the limit of {DEEPEST_NESTING}")


def is_name(text: str) -> bool:
    """Python would also take xⁿ and πr for names."""
    is_raised = any(unicodedata.decomposition(letter).startswith("<super>") for letter in text)
    is_product = re.fullmatch(r"π[^\W\d_]\w*", text)
    return (
        text[:1] != "'" and text.replace("'", "").isidentifier() and not (is_raised or is_product)
    )


def plain_name(text: str) -> str:
    """The name as it is read in a formula, where π is pi and a prime is an apostrophe."""
    return _shown(_PI.sub("pi", text.translate(str.maketrans(_SIGNS))))


def _shown(text: str) -> str:
    return text.replace(_MARK, "").replace("ʹ", "'")


def _bound_by(node: ast.AST) -> set[str]:
    heads = []
    if isinstance(node, ast.Call):
        heads = [arg.elts[0] for arg in node.args if isinstance(arg, ast.Tuple) and arg.elts]
    elif isinstance(node, ast.GeneratorExp | ast.ListComp):
        heads = [loop.target for loop in node.generators]
    return {head.id for head in heads if isinstance(head, ast.Name)}


def _integer_names(node: ast.AST, bound: set[str]) -> Iterator[tuple[str, bool]]:
    match node:
        case ast.Call(func=ast.Name(id="Integral" | "Sup" | "Inf" | "O"), args=[body, *_]):
            yield from _integer_names(body, bound | _bound_by(node))
            return
        case ast.Tuple(elts=[_, *places]) | ast.Call(func=ast.Name(id="range"), args=[*places]):
            in_subscript = False
        case ast.Subscript():
            places, in_subscript = [node.slice], True
        case _:
            places = []
    yield from ((name, in_subscript) for p in places for name in _summands(p) if name not in bound)
    inner = bound | _bound_by(node)
    for child in ast.iter_child_nodes(node):
        yield from _integer_names(child, inner)


def _summands(node: ast.expr) -> Iterator[str]:
    """The names in an expression made with +, −, * and ** alone."""
    match node:
        case ast.Name():
            yield node.id
        case ast.UnaryOp():
            yield from _summands(node.operand)
        case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult() | ast.Pow()):
            yield from (*_summands(node.left), *_summands(node.right))
