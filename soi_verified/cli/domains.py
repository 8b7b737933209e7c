"""The text of `soi bound --domain`."""

import re

from soi_verified.errors import InputError

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?(?:/\d+)?"
_INTERVAL = re.compile(
    rf"\s*[\[(]*\s*({_NUMBER})(?:\s*(?:[:,]|\.\.\.?|to|- )\s*|-|\s+)({_NUMBER})\s*[\])]*"
    r"(?:\s*(?:\^|\*\*)\s*(\d{1,7}))?(?:\s*[,;x×*]|\s+|$)"
)
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def parse_intervals(parts: list[str], dimension: int) -> list[tuple[str, str]]:
    """A (low, high) pair for each coordinate."""
    given = " ".join(parts)
    text = re.sub(r"^\s*(box|cube)\s*[:=]?", "", given.lower()).replace("−", "-").strip()
    text = re.sub("[⁰¹²³⁴-⁹]+", lambda power: "^" + power[0].translate(_SUPERSCRIPTS), text)
    counted: list[tuple[tuple[str, str], str | None]] = []
    position = 0
    while position < len(text) or not counted:
        if not (match := _INTERVAL.match(text, position)):
            raise InputError(
                f"--domain {given!r} is neither a file nor a box. Write LOW:HIGH for all "
                "coordinates, as in 0:8, or an interval for each, as in 0:8,-1:1"
            )
        counted.append(((match[1], match[2]), match[3]))
        position = match.end()
    if len(counted) == 1 and counted[0][1] is None:
        return [counted[0][0]] * dimension
    if (count := sum(int(power or 1) for _, power in counted)) != dimension:
        raise InputError(
            f"--domain has dimension {count}, but the points have dimension {dimension}"
        )
    return [interval for interval, power in counted for _ in range(int(power or 1))]


def parse_symbols(parts: list[str]) -> str:
    """The letters of words: ACGT, or A,C,G,T, or a range such as a:z."""
    text = "".join(parts)
    if re.fullmatch(r"\w[:-]\w", text):
        return "".join(map(chr, range(ord(text[0]), ord(text[2]) + 1)))
    return text[::2] if re.fullmatch(".(,.)+", text) else text
