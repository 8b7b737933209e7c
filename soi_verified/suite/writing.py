"""A derivation as plain text, and as a LaTeX document."""

import re
from collections.abc import Iterator
from textwrap import fill, indent

from pylatexenc.latexencode import RULE_DICT, UnicodeToLatexConversionRule, UnicodeToLatexEncoder

from soi_verified.kernel.syntax import equal
from soi_verified.language.write.printing import latex_name, math_name, to_latex, to_math
from soi_verified.suite.explanation import Explanation, Line

_IN_COQ = "The statement in Coq (R is the reals, and L the paper's R; see proofs/coq/Statements.v)"
_LONG = 200  # characters of LaTeX, which is about a line
_SCRIPT = re.compile(r"([_^])(\([^()]+\)|[A-Za-zγ]\b)")
# The library knows every character that the claims use, but for these.
_SUBSCRIPTS = UnicodeToLatexConversionRule(RULE_DICT, {ord("ᵢ"): "${}_i$", ord("ⱼ"): "${}_j$"})
_ENCODER = UnicodeToLatexEncoder(
    conversion_rules=[_SUBSCRIPTS, "defaults"], unknown_char_policy="fail"
)


def _sections(explanation: Explanation) -> Iterator[tuple[str, list[Line]]]:
    refuted = explanation.claim.finding is not None
    titled = {
        "Definitions": explanation.definitions,
        "Hypotheses": explanation.hypotheses,
        "The conclusion that fails" if refuted else "Conclusion": explanation.conclusions,
        "Derivation of the opposite" if refuted else "Derivation": explanation.steps,
    }
    return ((title, lines) for title, lines in titled.items() if lines)


def _remarks(explanation: Explanation) -> Iterator[tuple[str, list[str]]]:
    result, finding = explanation.result, explanation.claim.finding
    if finding is not None:
        yield (
            finding.kind.label.capitalize(),
            [finding.explanation, f"What holds: {', '.join(finding.repairs)}"],
        )
    if algebra := explanation.claim.algebra:
        yield "The algebra that leads to it", [f"{each.id}: {each.summary}" for each in algebra]
    basis = [f"claims: {', '.join(result.uses)}"] if result.uses else []
    basis += [f"axioms: {', '.join(result.axioms)}"] if result.axioms else []
    basis += [f"{name}: {text}" for name, text in result.cited.items()]
    if basis or result.steps:
        yield "Rests on", basis or ["the kernel's rules alone"]
    if result.evidence:
        yield (
            "Evidence",
            [f"{e.kind}{'' if e.passed else ' FAILED'}: {e.text}" for e in result.evidence],
        )


def as_text(explanation: Explanation) -> str:
    def wrapped(text: str, margin: str = "  ") -> str:
        return fill(
            text,
            100,
            initial_indent=margin,
            subsequent_indent=margin + "    ",
            break_long_words=False,
            break_on_hyphens=False,
        )

    claim = explanation.claim
    lines = [
        f"{claim.id}: {explanation.standing}",
        fill(explanation.source, 100),
        "",
        fill(claim.sentence, 100),
    ]
    if explanation.coq_statement:
        lines += ["", _IN_COQ, indent(explanation.coq_statement, "  ")]
    if explanation.symbols:
        lines += [
            "",
            "Notation",
            *(wrapped(f"{math_name(name)}: {meaning}") for name, meaning in explanation.symbols),
        ]
    for title, formulas in _sections(explanation):
        lines += ["", title]
        for number, line in enumerate(formulas, 1):
            label = f"{number}. {line.label}" if formulas is explanation.steps else line.label
            lines += (
                [wrapped(f"{label}:"), wrapped(line.math, " " * 6)]
                if label
                else [wrapped(line.math)]
            )
    if witness := explanation.witness:
        values = (f"{to_math(term)}: {value}" for term, value in witness.values)
        lines += ["", "Witness", *map(wrapped, (witness.description, *values))]
        width = max((len(cell) for row in witness.distances for cell in row), default=0)
        lines += ["  " + "  ".join(cell.rjust(width) for cell in row) for row in witness.distances]
    for title, remarks in _remarks(explanation):
        lines += ["", title, *map(wrapped, remarks)]
    return "\n".join(lines)


def as_latex(explanation: Explanation) -> str:
    claim = explanation.claim
    lines = [
        r"\documentclass{article}",
        r"\usepackage{amsmath,amssymb}",
        r"\usepackage[margin=2cm]{geometry}",
        r"\sloppy",
        r"\begin{document}",
        rf"\section*{{{_prose(claim.id)}: {explanation.standing}}}",
        _prose(f"{explanation.source}.") + "\n",
        _prose(claim.sentence),
    ]
    if explanation.coq_statement:
        code = [_code(each) for each in explanation.coq_statement.split(".\n")]
        lines += _list(_IN_COQ, code, "itemize")
    notation = [f"${latex_name(name)}$: {_prose(meaning)}" for name, meaning in explanation.symbols]
    lines += _list("Notation", notation, "itemize")
    for title, formulas in _sections(explanation):
        items = [
            (f"{_prose(line.label)}: " if line.label else "") + f"${_breakable(line)}$"
            for line in formulas
        ]
        lines += _list(title, items, "enumerate" if formulas is explanation.steps else "itemize")
    if witness := explanation.witness:
        items = [f"${to_latex(term)}$: {_prose(value)}" for term, value in witness.values]
        items += [_tabular(witness.distances)] if witness.distances else []
        lines += _list("Witness", [_prose(witness.description), *items], "itemize")
    for title, remarks in _remarks(explanation):
        lines += _list(title, list(map(_prose, remarks)), "itemize")
    return "\n".join([*lines, r"\end{document}"])


def _list(title: str, items: list[str], kind: str) -> list[str]:
    entries = [rf"\item{{}} {item}" for item in items]
    return (
        [rf"\subsection*{{{title}}}", rf"\begin{{{kind}}}", *entries, rf"\end{{{kind}}}"]
        if items
        else []
    )


def _tabular(rows: list[list[str]]) -> str:
    body = r" \\ ".join(" & ".join(map(_prose, row)) for row in rows)
    return rf"\begin{{tabular}}[t]{{r|{'r' * (len(rows) - 1)}}} {body} \end{{tabular}}"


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
