"""A derivation as plain text, and as a LaTeX document."""

from collections.abc import Iterator
from textwrap import fill, indent

from pylatexenc.latexencode import unicode_to_latex

from soi_verified.prover.printing import latex_name
from soi_verified.suite.derivation import Derivation, Line

_IN_COQ = "What Coq proves (the definitions are in proofs/coq/Statements.v)"
_OUTLINE = "What follows is the kernel's outline. It assumes the cited facts, which Coq does not."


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
        lines += _list(_IN_COQ, [rf"\texttt{{{_prose(derivation.coq_statement)}}}"], "itemize")
        lines.append(_OUTLINE)
    notation = [f"${latex_name(name)}$: {_prose(meaning)}" for name, meaning in derivation.symbols]
    lines += _list("Notation", notation, "itemize")
    for title, formulas in _sections(derivation):
        items = [
            (f"{_prose(line.label)}: " if line.label else "") + f"${line.latex}$"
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


def _prose(text: str) -> str:
    # The library knows every character that the claims use, but for the subscript i.
    parts = (unicode_to_latex(part, unknown_char_policy="fail") for part in text.split("ᵢ"))
    return "${}_i$".join(parts)
