"""A derivation as plain text, and as a LaTeX document."""

import re
from collections.abc import Iterator
from textwrap import fill, indent

from pylatexenc.latexencode import RULE_DICT, UnicodeToLatexConversionRule, UnicodeToLatexEncoder

from soi_verified.kernel.syntax import equal
from soi_verified.language.write.printing import latex_name, to_latex
from soi_verified.suite.derivation import Derivation, Line

_IN_COQ = "What Coq proves (L is R; the other definitions are in proofs/coq/Statements.v)"
_OUTLINE = "What follows is the kernel's outline. It assumes the cited facts, which Coq does not."
_LONG = 200  # characters of LaTeX, which is about a line
_SCRIPT = re.compile(r"([_^])(\([^()]+\)|[A-Za-zγ]\b)")
# The library knows every character that the claims use, but for these.
_SUBSCRIPTS = UnicodeToLatexConversionRule(RULE_DICT, {ord("ᵢ"): "${}_i$", ord("ⱼ"): "${}_j$"})
_ENCODER = UnicodeToLatexEncoder(
    conversion_rules=[_SUBSCRIPTS, "defaults"], unknown_char_policy="fail"
)


def _sections(derivation: Derivation) -> Iterator[tuple[str, list[Line]]]:
    refuted = derivation.claim.finding is not None
    titled = {
        "Definitions": derivation.definitions,
        "Hypotheses": derivation.hypotheses,
        "The conclusion that fails" if refuted else "Conclusion": derivation.conclusions,
        "Derivation of the opposite" if refuted else "Derivation": derivation.steps,
    }
    return ((title, lines) for title, lines in titled.items() if lines)


def _remarks(derivation: Derivation) -> Iterator[tuple[str, list[str]]]:
    result, finding = derivation.result, derivation.claim.finding
    if finding is not None:
        yield finding.kind.value, [finding.explanation, f"What holds: {', '.join(finding.repairs)}"]
    basis = [f"claims: {', '.join(result.uses)}"] if result.uses else []
    basis += [f"axioms: {', '.join(result.axioms)}"] if result.axioms else []
    basis += [f"cited, {name}: {text}" for name, text in result.cited.items()]
    if result.steps or result.leaves:
        yield "Rests on", basis or ["the kernel's rules alone"]
    if result.evidence:
        yield (
            "Evidence",
            [f"{e.kind}{'' if e.passed else ' FAILED'}: {e.text}" for e in result.evidence],
        )


def as_text(derivation: Derivation) -> str:
    def wrapped(text: str, margin: str = "  ") -> str:
        return fill(
            text,
            100,
            initial_indent=margin,
            subsequent_indent=margin + "    ",
            break_long_words=False,
            break_on_hyphens=False,
        )

    claim = derivation.claim
    lines = [
        f"{claim.id}: {derivation.result.verdict}",
        f"{derivation.paper}, {claim.where}",
        "",
        fill(claim.summary, 100),
    ]
    if derivation.coq_statement:
        lines += ["", _IN_COQ, indent(derivation.coq_statement, "  "), "", _OUTLINE]
    if derivation.symbols:
        lines += [
            "",
            "Notation",
            *(wrapped(f"{name}: {meaning}") for name, meaning in derivation.symbols),
        ]
    for title, formulas in _sections(derivation):
        lines += ["", title]
        for number, line in enumerate(formulas, 1):
            label = f"{number}. {line.label}" if formulas is derivation.steps else line.label
            lines += (
                [wrapped(f"{label}:"), wrapped(line.text, " " * 6)]
                if label
                else [wrapped(line.text)]
            )
    for title, remarks in _remarks(derivation):
        lines += ["", title, *map(wrapped, remarks)]
    return "\n".join(lines)


def as_latex(derivation: Derivation) -> str:
    claim = derivation.claim
    lines = [
        r"\documentclass{article}",
        r"\usepackage{amsmath,amssymb}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\sloppy",
        r"\begin{document}",
        rf"\section*{{{_prose(claim.id)}: {derivation.result.verdict}}}",
        _prose(f"{derivation.paper}, {claim.where}.") + "\n",
        _prose(claim.summary),
    ]
    if derivation.coq_statement:
        code = [_code(each) for each in derivation.coq_statement.split(".\n")]
        lines += _list(_IN_COQ, code, "itemize")
        lines.append(_OUTLINE)
    notation = [f"${latex_name(name)}$: {_prose(meaning)}" for name, meaning in derivation.symbols]
    lines += _list("Notation", notation, "itemize")
    for title, formulas in _sections(derivation):
        items = [
            (f"{_prose(line.label)}: " if line.label else "") + f"${_breakable(line)}$"
            for line in formulas
        ]
        lines += _list(title, items, "enumerate" if formulas is derivation.steps else "itemize")
    for title, remarks in _remarks(derivation):
        lines += _list(title, list(map(_prose, remarks)), "itemize")
    return "\n".join([*lines, r"\end{document}"])


def _list(title: str, items: list[str], kind: str) -> list[str]:
    entries = [rf"\item{{}} {item}" for item in items]
    return (
        [rf"\subsection*{{{title}}}", rf"\begin{{{kind}}}", *entries, rf"\end{{{kind}}}"]
        if items
        else []
    )


def _code(text: str) -> str:
    return rf"{{\raggedright\ttfamily {_ENCODER.unicode_to_latex(text.removesuffix('.'))}.\par}}"


def _breakable(line: Line) -> str:
    """TeX breaks no line inside a fraction or a growing bracket, so a long formula avoids them."""
    if len(line.latex) < _LONG:
        return line.latex
    term, right = line.term, line.term.args[-1]
    if term.op == "eq" and right.op == "div" and right.args[1].op == "number":
        term = equal(term.args[0], 1 / right.args[1] * right.args[0])
    return to_latex(term).replace(r"\left", r"\bigl").replace(r"\right", r"\bigr")


def _prose(text: str) -> str:
    """Text in which er^γ and P_S become an exponent and a subscript."""
    plain, *scripts = _SCRIPT.split(text)
    parts = [_ENCODER.unicode_to_latex(plain)]
    for sign, script, rest in zip(scripts[::3], scripts[1::3], scripts[2::3], strict=True):
        inside, after = map(_ENCODER.unicode_to_latex, (script.strip("()"), rest))
        parts.append(rf"${{}}{sign}{{\text{{{inside}}}}}${after}")
    return "".join(parts)
