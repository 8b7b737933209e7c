"""Reading a derivation: declarations, hypotheses, definitions, and chains of comparisons."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from soi_verified.errors import InputError
from soi_verified.kernel.terms import INT, Term
from soi_verified.language.read.parser import Parser
from soi_verified.language.read.source import Source, is_name, plain_name
from soi_verified.language.read.statement import Statement, free_indices, parser_for, statement
from soi_verified.language.write.printing import to_latex
from soi_verified.prover.decide.results import Result
from soi_verified.prover.decide.verdict import decide

MOST_LINES = MOST_FORMULAS = 2000

_COMPARISONS = {"≤": "<=", "≥": ">=", "−": "-", "\ufeff": ""}
_KEYWORD = re.compile(r"(given|assume|let|int|real|seq)\b(?:\s*:\s*|\s+(?![<>=*/+]))(.*)", re.I)
_RELATION = re.compile(r"<=|>=|==|[<>=]")
_UNKNOWN = r"[^\W\d][\w'′]*(?:\[[^][]*\])?"
_SHARED_BOUNDS = re.compile(
    rf"(?:^|,)\s*-?[\d./]+\s*([<>])=?\s*({_UNKNOWN})\s*,"
    rf"\s*(?!\2\s*\1){_UNKNOWN}\s*\1[^<>,]*(?:,|$)"
)
_OPERATIONS = {"=": "eq", "==": "eq", "<": "lt", "<=": "le", ">": "lt", ">=": "le"}


@dataclass(frozen=True)
class _Entry:
    """`kind` is "given", "let", "start" (of a chain) or the comparison with the side before."""

    line: int
    kind: str
    source: Source
    name: str = ""


@dataclass(frozen=True)
class _Side:
    """One side in a chain. `shown` is the term with the defined names left in."""

    entry: _Entry
    term: Term
    shown: Term


@dataclass(frozen=True)
class _Step:
    line: int
    statement: Statement
    shown: Term


def outline(text: str, prefix: str) -> tuple[list[tuple[int, str]], str | None]:
    """Each step's line and claim, and what the last chain says of its two ends."""
    steps, conclusion = _read(text, prefix)
    return [(step.line, step.statement.text) for step in steps], conclusion


def check_step(seconds: float, text: str, prefix: str, position: int) -> Result:
    step = _read(text, prefix)[0][position]
    return replace(decide(step.statement, seconds), latex=to_latex(step.shown))


@lru_cache(maxsize=1)
def _read(text: str, prefix: str) -> tuple[list[_Step], str | None]:
    kinds: dict[str, str] = {}
    entries = list(islice(_entries(text, prefix, kinds), MOST_FORMULAS + 1))
    if len(entries) > MOST_FORMULAS:
        raise InputError(f"{prefix}there are more formulas than the limit of {MOST_FORMULAS:,}")
    sources = [entry.source for entry in entries]
    parser, display = parser_for(sources, kinds), parser_for(sources, kinds)
    hypotheses: list[Term] = []
    links: list[tuple[_Side, _Side, int]] = []  # each with how many hypotheses come before it
    chain: list[_Side] = []
    for entry in entries:
        if entry.kind == "given":
            hypotheses.append(parser.formula(entry.source))
        elif entry.kind == "let":
            _define(parser, entry, kinds.get(entry.name))
        else:
            side = _Side(entry, parser.number(entry.source), display.number(entry.source))
            if entry.kind == "start":
                _require_step(chain)
                chain = []
            elif not chain:
                raise entry.source.error(f"nothing comes before {entry.kind}")
            else:
                links.append((chain[-1], side, len(hypotheses)))
            chain.append(side)
    _require_step(chain)
    if not links:
        raise InputError(f"{prefix}there is no step to check")
    terms = [side.term for link in links for side in link[:2]]
    indices = free_indices(sources, hypotheses, terms, kinds)
    steps = [_step(left, right, hypotheses[:known], indices) for left, right, known in links]
    return steps, _conclusion(chain)


def _step(left: _Side, right: _Side, hypotheses: list[Term], indices: list[Term]) -> _Step:
    sign, texts = right.entry.kind, [side.entry.source.text for side in (left, right)]
    stated = statement(hypotheses, _compared(sign, left.term, right.term), indices)
    sides = {left.term: texts[0], right.term: texts[1]}
    stated = replace(stated, text=f" {sign} ".join(texts), sides=sides)
    return _Step(right.entry.line, stated, _compared(sign, left.shown, right.shown))


def _define(parser: Parser, entry: _Entry, declared: str | None) -> None:
    meaning = parser.number(entry.source)
    if entry.name in parser.names_used or entry.name in parser.definitions:
        raise entry.source.error(f"{entry.name} is already in use, so it cannot be defined here")
    if declared == "int" and meaning.sort is not INT:
        raise entry.source.error(f"{entry.name} is declared as int, but this need not be whole")
    parser.definitions[entry.name] = meaning


def _require_step(chain: list[_Side]) -> None:
    if len(chain) == 1:
        raise chain[0].entry.source.error("no comparison follows this expression")


def _compared(sign: str, left: Term, right: Term) -> Term:
    return Term(_OPERATIONS[sign], (right, left) if ">" in sign else (left, right))


def _conclusion(chain: list[_Side]) -> str | None:
    signs = {side.entry.kind for side in chain[1:]} - {"=", "=="}
    if len({sign[0] for sign in signs}) > 1:
        return None
    ends = (side.entry.source.text for side in (chain[0], chain[-1]))
    return f" {min(signs, key=len, default='=')} ".join(ends)


def _entries(text: str, prefix: str, kinds: dict[str, str]) -> Iterator[_Entry]:
    """Declarations go into `kinds`."""
    for line, content in _logical_lines(text, prefix):
        place = f"{prefix}line {line}"
        keyword = _KEYWORD.fullmatch(content)
        word, rest = (keyword[1].lower(), keyword[2]) if keyword else ("", content)
        if word in ("int", "real", "seq"):
            for name in map(plain_name, rest.replace(",", " ").split()):
                if not is_name(name):
                    raise InputError(f"{place}: {word} takes names alone; a hypothesis needs given")
                if kinds.setdefault(name, word) != word:
                    raise InputError(f"{place}: {name} is already declared as {kinds[name]}")
        elif word in ("given", "assume"):
            if shared := _SHARED_BOUNDS.search(rest):
                raise InputError(
                    f"{place}: it is unclear whether {shared[2]} shares the bounds of the next"
                    " name; give each its own bounds, or write 'and' for the comma"
                )
            for _, part in _split(rest, re.compile(",")):
                yield _Entry(line, "given", Source(part, place))
        elif word == "let":
            name, _, meaning = rest.partition("=")
            if not is_name(name := plain_name(name.strip())) or not meaning:
                raise InputError(f"{place}: a definition looks like: let name = expression")
            yield _Entry(line, "let", Source(meaning, place), name)
        else:
            for sign, part in _split(content, _RELATION):
                if sign or part.strip():
                    yield _Entry(line, sign or "start", Source(part, place))


def _logical_lines(text: str, prefix: str) -> list[tuple[int, str]]:
    """Join lines while a bracket is open, or where they break at an operator."""
    lines: list[tuple[int, str]] = []
    raw, is_open = text.translate(str.maketrans(_COMPARISONS)).splitlines(), False
    if len(raw) > MOST_LINES:
        raise InputError(f"{prefix}there are more lines than the limit of {MOST_LINES:,}")
    for number, line in enumerate(textwrap.dedent("\n".join(raw)).split("\n"), 1):
        content = line.partition("#")[0].strip()
        if not content:
            is_open = False
            continue
        before = lines[-1][1] if lines else ""
        is_sign = not line[0].isspace() or (_KEYWORD.match(before) and content[1:2] != " ")
        runs_on = content[0] in "+*/" or (content[0] == "-" and not is_sign)
        if is_open and (runs_on or _depth(before) > 0 or before[-1] in "+-*/^<>=,:"):
            lines[-1] = lines[-1][0], f"{before} {content}"
        else:
            lines.append((number, content))
        is_open = True
    return [(number, content.rstrip(".,; ")) for number, content in lines]


def _depth(text: str) -> int:
    return sum(map(text.count, "([")) - sum(map(text.count, ")]"))


def _split(text: str, separator: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """The parts between separators outside brackets, each with the separator before it."""
    start, sign, depth, scanned = 0, "", 0, 0
    for match in separator.finditer(text):
        depth, scanned = depth + _depth(text[scanned : match.start()]), match.start()
        if depth == 0:
            yield sign, text[start : match.start()]
            start, sign = match.end(), match[0]
    yield sign, text[start:]
