"""Formulas as MathML that wraps, and prose with its subscripts and exponents in place."""

import re
from collections.abc import Iterator
from functools import cache
from html import unescape
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

_CONNECTIVES = set("∧∨⟹⟺")
_RELATIONS = set("=≠<>≤≥")
_INFIX = _CONNECTIVES | _RELATIONS | set("+−·")
_CUTS = (_CONNECTIVES, {":"}, _RELATIONS, set("+−"), {"mspace", ",", "·"})
_TALL = {"mfrac", "munderover", "munder", "mtable"}
_FUNCTIONS = {"min", "max", "ln", "log", "exp"}
# About as many symbols as a telephone shows on a line.
_LINE = 18


@cache
def mathml(latex: str) -> Markup:
    """Browsers never break a `math` element, so a formula is several, with room between them."""
    [row] = convert_to_element(latex, display="block")
    for element in row.iter():
        element.text = element.text and unescape(element.text)
    _tidy(row)
    parts = []
    for piece in _pieces(list(_opened(row))):
        math = Element("math", displaystyle="true")
        math.extend(piece)
        parts.append(tostring(math, encoding="unicode", method="html"))
    return Markup("<wbr>".join(parts))


def _tidy(element: Element) -> None:
    """Mend what MathML Core would set badly."""
    for child in element:
        _tidy(child)
    text = element.text
    if text in _CONNECTIVES or text == "¬":
        element.tag = "mo"
    elif text == ":":
        element.tag, element.attrib = "mo", {"lspace": "0.1em", "rspace": "0"}
    elif text == "′":
        element.set("class", "prime")
    elif text == "*":
        element.text = "∗"
    elif text in _FUNCTIONS:
        element.tag = "mi"
    elif element.tag == "msub" and element[0].text in ("min", "max"):
        element.tag = "munder"
    elif element.tag == "msubsup" and element[0].text == "∑":
        element.tag = "munderover"
    elif element.tag == "mrow":
        _tidy_row(element)


def _tidy_row(row: Element) -> None:
    if _is_bracketed(row) and not any(element.tag in _TALL for element in row.iter()):
        row[0].set("stretchy", "false")
        row[-1].set("stretchy", "false")
    after_operand = False
    for position, element in enumerate(row):
        # Stated, since a browser would guess from the position, and a cut changes that.
        if element.tag == "mo" and element.text in _INFIX:
            element.set("form", "infix" if after_operand else "prefix")
        if element.tag == "munder":
            row.insert(position + 1, Element("mspace", width="0.2em"))
        if element.tag != "mspace":
            closes = element.get("form") == "postfix" or element.text == "}"
            after_operand = element.tag != "mo" or closes


def _is_bracketed(element: Element) -> bool:
    return len(element) > 1 and element[0].get("fence") == element[-1].get("fence") == "true"


def _width(element: Element) -> int:
    """Roughly, in symbols."""
    widths = [_width(child) for child in element]
    if element.tag in ("mfrac", "munderover", "mtable"):
        return max(widths)
    if element.tag in ("msub", "msup", "msubsup", "munder"):
        return widths[0] + max(widths[1:]) // 2
    return len(element.text or "") + sum(widths)


def _opened(row: Element) -> Iterator[Element]:
    """The row's elements, with those of any bracket that is too long for a line."""
    for element in row:
        if _is_bracketed(element) and _width(element) > _LINE:
            for fence in (element[0], element[-1]):
                tall = fence.get("stretchy") == "true"
                fence.attrib |= {"minsize": "2.2em", "maxsize": "2.2em"} if tall else {}
            yield from _opened(element)
        else:
            yield element


def _pieces(run: list[Element], level: int = 0) -> Iterator[list[Element]]:
    """Cut at the loosest operators first, and further only what is still too long."""
    if level == len(_CUTS) or sum(map(_width, run)) <= _LINE:
        yield run
        return
    start = 0
    for end, element in enumerate(run[:-1], 1):
        if (element.text or element.tag) in _CUTS[level] and element.get("form") != "prefix":
            yield from _pieces(run[start:end], level + 1)
            start = end
    yield from _pieces(run[start:], level + 1)


_SCRIPT = re.compile(r"(?<=\S)([_^])(?:\(([^()]+)\)|([A-Za-z0-9γ]+))")
_GREEK = {
    "alpha": "α",
    "gamma": "γ",
    "delta": "δ",
    "epsilon": "ε",
    "eta": "η",
    "lambda": "λ",
    "rho": "ρ",
}


def scripted(text: str) -> Markup:
    """Text in which P_S, 2^(i−1) and gamma become a subscript, an exponent and a letter."""

    def script(match: re.Match[str]) -> str:
        tag = "sub" if match[1] == "_" else "sup"
        return f"<{tag}>{match[2] or match[3]}</{tag}>"

    text = re.sub("[A-Za-z]+", lambda word: _GREEK.get(word[0], word[0]), text)
    return Markup(_SCRIPT.sub(script, str(escape(text))))
