"""A derivation's text as whole lines, however it is broken up on the page."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace

from soi_verified.errors import InputError
from soi_verified.language.read.kinds import KINDS
from soi_verified.language.read.syntax.tokens import DISPLAYS, LABEL

MOST_LINES = 2000
KEYWORD = re.compile(
    rf"(given|assume|let|{'|'.join(KINDS)})\b(?:\s*:\s*|\s+(?![<>=*/+^≤≥]|- |\\[lg]eq?\b))(.*)",
    re.I,
)

_DISPLAY = re.compile(rf"\\(begin|end)\{{{DISPLAYS}\}}(?:\{{\d\}})?|(?<!\\)\\([][])|(\$\$)")
_CASES_OR_BREAK = re.compile(r"\\begin\{d?cases\}.*?\\end\{d?cases\}|(\\\\(?:\[[^][]*\])?)", re.S)
_REASON = re.compile(
    r"(?:&\s*&|\\q?quad)\s*(?:\(\d+\)\s*$|\(?\\text\{\s*(?:\(|(?:by|since|because|using)\b).*)",
    re.S,
)
_SPACES = re.compile(r"^(?:[\s&]|\\q?quad\b|\\[,;: !]|\{\}|\\hspace\{[^{}]*\})*")
_RUNS_ON = re.compile(r"[+*/·×]|\\(?:cdot|times)\b")
_COMPARES = re.compile(r"[<>=≤≥]|\\[lg]eq?(?:slant)?\b")


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    is_latex: bool = False


def lines(text: str, prefix: str) -> list[Line]:
    raw = text.replace("\ufeff", "").replace("−", "-").splitlines()
    if len(raw) > MOST_LINES:
        raise InputError(f"{prefix}there are more lines than the limit of {MOST_LINES:,}")
    text = textwrap.dedent("\n".join(raw))
    text = "\n".join(map(_uncommented, text.split("\n")))
    found: list[Line] = []
    start = depth = 0
    for mark in [*_DISPLAY.finditer(text), None]:
        number, part = text.count("\n", 0, start) + 1, text[start : mark.start() if mark else None]
        found += _rows(part, number, prefix) if depth else _typed(part, number, prefix)
        if mark:
            opens = mark[1] == "begin" or mark[2] == "[" or bool(mark[3] and not depth)
            start, depth = mark.end(), max(depth + (1 if opens else -1), 0)
    return found


def _uncommented(line: str) -> str:
    """In LaTeX, % starts a comment. Elsewhere it is an operator."""
    line = line.partition("#")[0]
    code = re.sub(r"(?<!\\)%.*", "", line)
    return code if re.search(r"[\\$&]|^\s*$", code) else line


def _typed(text: str, first: int, prefix: str) -> list[Line]:
    """Join lines while a bracket is open, or where they break at an operator."""
    found: list[Line] = []
    is_open = False
    for number, line in enumerate(text.split("\n"), first):
        if not (content := line.strip()):
            is_open = False
            continue
        before = found[-1].text if is_open else ""
        depth = sum(map(before.count, "([{")) - sum(map(before.count, ")]}"))
        is_stated, is_spaced = KEYWORD.match(before), content[1:2] == " "
        is_sign = not line[0].isspace() or (is_stated and not is_spaced)
        runs_on = _RUNS_ON.match(content) or (content[0] == "-" and not is_sign)
        if before and (runs_on or depth > 0 or before[-1] in "+-*/^<>=≤≥,:"):
            found[-1] = replace(found[-1], text=f"{before} {content}")
        elif (
            before
            and content[0] == "-"
            and (is_spaced or not (is_stated or _COMPARES.search(content)))
        ):
            raise _unclear(prefix, number)
        else:
            found.append(Line(number, content))
        is_open = True
    return found


def _rows(text: str, first: int, prefix: str) -> list[Line]:
    """The rows of a display. One that starts with an operator goes on from the row above."""
    found: list[Line] = []
    text = re.sub(r"(?<!\\)%.*|\\(?:left|right)\.", "", text)
    for start, row in _split(text):
        place = row.find("&") if "&" in row else len(row) - len(row.lstrip())
        number = first + text.count("\n", 0, start + place)
        row = _REASON.sub("", re.sub(LABEL, "", row))
        is_aligned = row.lstrip().startswith("&")
        content = _SPACES.sub("", row.replace("{}", "")).strip()
        is_term = content[:1] == "-" and not _COMPARES.search(content)
        if found and is_aligned and content[:1] == "-" and not is_term:
            raise _unclear(prefix, number)
        if found and (_RUNS_ON.match(content) or is_term or found[-1].text.endswith(("+", "-"))):
            found[-1] = replace(found[-1], text=f"{found[-1].text} {content}")
        elif content:
            found.append(Line(number, content, is_latex=True))
    return found


def _unclear(prefix: str, number: int) -> InputError:
    return InputError(
        f"{prefix}line {number}: it is unclear whether this line goes on from the last; if so,"
        " indent it and put any comparison on the next, and otherwise set it apart"
    )


def _split(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    for match in _CASES_OR_BREAK.finditer(text):
        if match[1]:
            yield start, text[start : match.start()]
            start = match.end()
    yield start, text[start:]
