"""Text and LaTeX as the same tokens. They differ in what a run of letters or digits is."""

import re
import unicodedata
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, islice

from soi_verified.language.names import ACCENTS, GREEK, LETTERS, VARIANTS, is_name
from soi_verified.language.read.syntax.tree import Source

TOUCHING, SPACED, APART = range(3)  # the last is a space of TeX's own, such as \,
RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
# These may take their argument without brackets.
PREFIXES = ("log", "ln", "log2", "log10", "exp", "sin", "cos", "tan", "atan", "arctan")
PREFIXES_AND_MORE = (*PREFIXES, "sinh", "cosh", "tanh", "sqrt", "min", "max", "abs")

_SPELLINGS = {
    "<": r"< \lt",
    ">": r"> \gt",
    "<=": r"<= ≤ ⩽ ≦ \le \leq \leqslant \leqq",
    ">=": r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq",
    "==": "== =",
    "!=": r"!= ≠ \ne \neq \not=",
    "+": "+",
    "-": "- − –",
    "*": r"* × ∗ \times \ast \star",
    "·": r"· ⋅ \cdot",
    "/": r"/ ÷ \div",
    "//": "//",
    "%": r"% \bmod",
    "^": "^ **",
    "'": r"' ′ ’ \prime",
    "(": "( \\lparen",
    ")": ") \\rparen",
    "[": r"[ \lbrack",
    "]": r"] \rbrack",
    "\\{": r"\{ \lbrace",
    "\\}": r"\} \rbrace",
    "|": r"| \vert",
    "‖": r"‖ ∥ \| \Vert",
    "(|": r"\lvert",
    "|)": r"\rvert",
    "(‖": r"\lVert",
    "‖)": r"\rVert",
    "⌊": r"⌊ \lfloor",
    "⌋": r"⌋ \rfloor",
    "⌈": r"⌈ \lceil",
    "⌉": r"⌉ \rceil",
    "⟨": r"⟨ \langle",
    "⟩": r"⟩ \rangle",
    ",": ", ;",
    ":": r": \colon",
    "..": r".. ... … \dots \ldots \cdots \dotsc",
    "and": r"and ∧ \land \wedge \cap",
    "or": r"or ∨ \lor \vee \cup",
    "not": r"not ¬ \lnot \neg",
    "implies": r"implies ⇒ ⟹ ==> \implies \Rightarrow \Longrightarrow",
    "iff": r"iff ⇔ ⟺ <=> \iff \Leftrightarrow \Longleftrightarrow",
    "in": r"in ∈ \in",
    "∀": r"∀ \forall",
    "∃": r"∃ \exists",
    "→": r"-> → \to \rightarrow \longrightarrow",
    "↓": r"↓ \downarrow \searrow",
    "↑": r"↑ \uparrow \nearrow",
    "∞": r"∞ \infty",
    "√": "√",
    "∑": r"∑ \sum",
    "∏": r"∏ \prod",
    "∫": r"∫ \int",
    "∂": r"∂ \partial",
    "⊤": r"⊤ \top \intercal",
    "⊥": r"\bot",
    "\\frac": r"\frac \dfrac \tfrac \cfrac \nicefrac",
    "\\binom": r"\binom \dbinom \tbinom",
    "\\quad": r"\quad \qquad",
    "\\stackrel": r"\stackrel \overset",
}
_ALONE = r"! _ { } & . ℝ ℤ ℕ \\ for if else \sqrt \lim \sup \inf \over \choose"
_SIGNS = {
    spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in spellings.split()
}
_SIGNS |= {sign: sign for sign in _ALONE.split()}
_FUNCTIONS = {f"\\{name}": name for name in (*PREFIXES, "sinh", "cosh", "tanh", "min", "max", "Pr")}
_BLACKBOARD = {"E": "E", "P": "Pr", "V": "Var", "1": "indicator", "I": "indicator"}
_SETS = {"R": "ℝ", "Z": "ℤ", "N": "ℕ"}
_UPRIGHT = "text textrm textnormal textit mbox mathrm mathit mathsf operatorname mathop"
_PHRASES = dict.fromkeys(("whenever", "when", "where", "provided"), "if")
_PHRASES |= dict.fromkeys(("a.s.", "almost surely"), "surely") | {"such that": ":", "s.t.": ":"}
DISPLAYS = r"(?:align|aligned|alignat|equation|eqnarray|gather|multline|split|displaymath)\*?"
LABEL = r"\\(?:label|tag\*?)\{(?:[^{}]|\{[^{}]*\})*\}|\\(?:nonumber|notag|qedhere)\b"
_LONGEST_NAME = 200
_LOWERED = "₀-₉ᵢⱼₐₑₒₓₕ-ₜᵣᵤᵥ"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_HINTS = {
    "#": "# is not an operator",
    "=>": "=> could be >= or implies; write one of those",
    "\\lg": "\\lg has no agreed base; write \\log_2 or \\log_{10}",
    "\\pm": "\\pm makes two statements; give them one at a time",
    "\\approx": "\\approx is not exact; bound the difference",
    "\\lesssim": "write f = O(g) \\text{ as } n \\to \\infty",
    "\\mid": "conditional probabilities are not part of the language; write the quotient",
}
_TOKEN = re.compile(
    rf"""(?P<space>[ $]|at\ every\ outcome\b|\\[!()\[\]]
        |{LABEL}|\\(?:begin|end)\{{{DISPLAYS}\}}|\\\\\ ?&(?=\ ?(?:[<>=]|\\[lg]e))
        |\\(?:displaystyle|textstyle|limits|nolimits)(?![a-zA-Z]))
    |(?P<apart>~|\\[,;: ])
    |\\(?P<size>left|right|[bB]igg?[lr]?)(?![a-zA-Z])
    |\\(?:{"|".join(_UPRIGHT.split())})\*?(?![a-zA-Z])\ ?(?:\{{(?P<upright>[^{{}}]*)\}}|(?P<one>\w))
    |\\(?P<font>mathbb|mathbbm|mathds|mathbf(?=\ ?\{{?[EP1]\b)|mathcal(?=\ ?\{{?O\b))
        \ ?(?:\{{(?P<fancy>\w)\}}|(?P<single>\w))
    |(?P<cases>\\(?:begin|end)\{{d?cases\}})
    |(?P<every>for\ (?:all|each|every|any)\b)
    |(?P<side>(?<=[,=\ ])(?:'(?:\+-|[+-])'|"(?:\+-|[+-])"))
    |(?P<raised>⁻?[{_RAISED}]+)
    |(?P<number>(?:[0-9]+(?:_[0-9]+)*(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<word>[^\W\dℝℤℕ{_RAISED}](?:[^\W_{_RAISED}]|_(?!\()){{0,{_LONGEST_NAME}}})
    |(?P<sign>\\not=|\\[a-zA-Z]+|\\.|<=>|==>|=>|!=(?!=)|[<>=]=|\*\*|//|->|\.\.\.?|.)""",
    re.VERBOSE,
)
_SAME = {"π": "pi", "log_2": "log2", "log_10": "log10"}
_PLAIN = str.maketrans({"\N{MICRO SIGN}": "μ"})


@dataclass(frozen=True)
class Token:
    """`kind` is a sign, or one of number, word, letter, function, accent, raised, side and end.

    A letter, such as \\beta, is never one of the papers' formulas. A function is LaTeX's own.
    """

    kind: str
    text: str
    start: int
    end: int
    gap: int = TOUCHING  # from the token before
    is_sized: bool = False  # by \left, \big and so on


def tokens(source: Source, words: Container[str]) -> list[Token]:
    """In LaTeX, a run of letters is a product unless it is among the `words`."""
    found: list[Token] = []
    gap, size = TOUCHING, ""
    for token in _scan(source, 0, len(source.text), words if source.is_latex else None):
        if token.kind in ("space", "apart"):
            gap = max(gap, APART if token.kind == "apart" else SPACED * (token.text == " "))
        elif token.kind == "size":
            size = token.text
        else:
            kind = token.kind
            if kind in ("|", "‖") and size.endswith(("left", "right", "l", "r")):
                kind = f"({kind}" if size.endswith(("left", "l")) else f"{kind})"
            found.append(replace(token, kind=kind, gap=gap, is_sized=bool(size)))
            gap, size = TOUCHING, ""
    while found and found[-1].kind in (".", ",", "\\\\", "\\quad"):
        found.pop()
    return [
        *_without_quads(_subscripts_first(_without_tabs(found))),
        Token("end", "", len(source.text), len(source.text)),
    ]


def _scan(source: Source, start: int, end: int, words: Container[str] | None) -> Iterator[Token]:
    while start < end and (match := _TOKEN.match(source.text, start, end)):
        group, text = match.lastgroup or "", match[match.lastgroup or 0]
        token = Token(group, text, *match.span())
        if group in ("upright", "one"):
            yield from _upright(source, match, group)
        elif group in ("fancy", "single"):
            yield _fancy(source, token)
        elif group == "word":
            token = _word(source, token) if words is None else _letters(source, token, words)
            yield token
        elif group == "sign":
            yield _sign(source, token)
        elif group == "number":
            yield (token := _number(source, token))
        else:
            kind = {"every": "∀", "cases": text[:4]}.get(group, group)
            yield replace(token, kind=kind)
        start = token.end


def _upright(source: Source, match: re.Match[str], group: str) -> Iterator[Token]:
    """What is set upright is read as text, so that \\mathrm{err} is one name. Prose is refused."""
    text = match[group].strip()
    if text in _PHRASES:
        yield Token(_PHRASES[text], text, *match.span())
    elif is_name(match[group]) and text not in _SIGNS:
        is_function = text in (*PREFIXES_AND_MORE, "Var", "Cov", "Pr")
        yield Token("function" if is_function else "word", text, *match.span())
    else:
        for token in _scan(source, *match.span(group), None):
            if token.kind == "word" and token.text[1:] and token.text not in ("as", "otherwise"):
                raise source.error_at(*match.span(), "these words are not part of the language")
            yield token
        yield Token("apart", "", *match.span())


def _fancy(source: Source, token: Token) -> Token:
    if token.text in _SETS:
        return replace(token, kind=_SETS[token.text])
    if token.text not in (*_BLACKBOARD, "O"):
        raise source.error_at(token.start, token.end, "this letter has no meaning in this font")
    return replace(token, kind="function", text=_BLACKBOARD.get(token.text, "O"))


def _word(source: Source, token: Token) -> Token:
    if token.text in _SIGNS:
        return replace(token, kind=_SIGNS[token.text])
    text = re.sub(
        f"[{_LOWERED}]+", lambda low: "_" + unicodedata.normalize("NFKC", low[0]), token.text
    )
    if not is_name(text):
        cause = f"{token.text} is not a name; write * for a product, ^ for a power"
        raise source.error_at(token.start, token.end, cause)
    return replace(token, text=_SAME.get(text, text).translate(_PLAIN))


def _letters(source: Source, token: Token, words: Container[str]) -> Token:
    """The first letter of a run, or the whole of it if it is a known word."""
    run = re.match(r"[a-zA-Z]+(?:(?<=log)(?:2|10)(?=\())?|.", token.text)
    text = run[0] if run else ""
    token = replace(token, text=text, end=token.start + len(text))
    is_called = source.text[token.end : token.end + 1] == "("
    is_first = not re.fullmatch("[a-zA-Z]", source.text[token.start - 1 : token.start])
    if text == "_":
        return replace(token, kind="_")
    if is_first and len(text) > 1:
        if text in ("and", "or", "for") or text in words or (is_called and f"{text}(" in words):
            return _word(source, token)
        if text in LETTERS or text in PREFIXES_AND_MORE:
            cause = f"in LaTeX, write \\{LETTERS.get(text, text)}, or set the letters apart"
            raise source.error_at(token.start, token.end, cause)
    return replace(_word(source, replace(token, text=text[0])), kind="letter", end=token.start + 1)


def _sign(source: Source, token: Token) -> Token:
    text, command = token.text, token.text.removeprefix("\\")
    if text in _SIGNS and not (text == "%" and source.is_latex):
        return replace(token, kind=_SIGNS[text])
    if text in _FUNCTIONS:
        return replace(token, kind="function", text=command)
    if command in GREEK or command in VARIANTS:
        return replace(token, kind="letter", text=command)
    if command in ACCENTS:
        return replace(token, kind="accent", text=ACCENTS[command])
    shown = text if text.isprintable() else repr(text)
    cause = _HINTS.get(text, f"{shown} is not part of the formula language")
    raise source.error_at(token.start, token.end, cause)


def _number(source: Source, token: Token) -> Token:
    if source.is_latex:
        digits = token.text.partition("_")[0]
        token = replace(token, text=digits, end=token.start + len(digits))
    rest = source.text[token.start : token.end + 16]
    if re.match(r"0[0-9xob][0-9]|0[0-9]", rest) and not source.text[: token.start].endswith("frac"):
        cause = "this is not a decimal number; write it without a separator or a leading 0"
    elif re.match(
        r"[0-9]*\.[0-9]*(\([0-9]+\)|\.\.\.| ?…| ?\\([lc]?dots|overline|bar|dot\b))", rest
    ):
        cause = "a recurring decimal is not exact as written; write it as a fraction"
    elif source.is_latex and re.search("[eE]", token.text) and not re.match("1[eE]", token.text):
        cause = "in LaTeX, write 2 \\times 10^{-3} for a power of ten, and 2 e - 3 for a product"
    else:
        return token
    raise source.error_at(token.start, token.end, cause)


def _without_tabs(found: list[Token]) -> list[Token]:
    """An & beside a comparison only aligns it. Any other parts two columns."""
    kinds = ["", *(token.kind for token in found), ""]
    aligned = {*RELATIONS, "\\stackrel", ""}
    return [
        t for n, t in enumerate(found) if t.kind != "&" or not aligned & {kinds[n], kinds[n + 2]}
    ]


def _subscripts_first(found: list[Token]) -> list[Token]:
    """σ^2_i is σ_i^2."""

    def after(script: int) -> int:
        depths = accumulate(
            {"{": 1, "}": -1}.get(t.kind, 0) for t in islice(found, script + 1, None)
        )
        return next((end for end, depth in enumerate(depths, script + 2) if not depth), len(found))

    for start, token in enumerate(found):
        if (
            token.text == "^"
            and (middle := after(start)) < len(found)
            and found[middle].kind == "_"
        ):
            end = after(middle)
            found[start:end] = found[middle:end] + found[start:middle]
    return found


def _without_quads(found: list[Token]) -> Iterator[Token]:
    """A wide space between two formulas is a comma. Beside an operator or a word it is nothing."""
    ends = ("number", "word", "letter", "raised", "∞", "!", "'", ")", "]", "}", "\\}", "|", "|)")
    joins = (
        *RELATIONS,
        "+",
        "*",
        "·",
        "/",
        ",",
        "and",
        "or",
        "implies",
        "iff",
        "for",
        "if",
        "&",
        "surely",
    )
    before = ""
    for position, token in enumerate(found):
        if token.kind == "\\quad":
            if before not in (*ends, "‖", "‖)", "⌋", "⌉", "⟩") or found[position + 1].kind in joins:
                continue
            token = replace(token, kind=",")
        before = token.kind
        yield token
