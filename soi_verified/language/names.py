"""The spellings of a name: ε, \\epsilon, \\varepsilon and eps are one letter."""

import re
import unicodedata
from functools import lru_cache

_WORDS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau"
    " upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega ell"
)
GREEK = dict(zip(_WORDS.split(), "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩℓ", strict=True))
VARIANTS = {f"var{word}": word for word in ("epsilon", "theta", "phi", "rho", "sigma", "kappa")}
LETTERS = {letter: word for word, letter in GREEK.items()} | {word: word for word in GREEK}
LETTERS |= VARIANTS | {"eps": "epsilon", "lam": "lambda"}
LETTERS |= {"ϵ": "epsilon", "ϑ": "theta", "ϕ": "phi", "ϱ": "rho", "ς": "sigma"}
ACCENTS = {"hat": "hat", "widehat": "hat", "bar": "bar", "overline": "bar", "mathcal": "cal"}
ACCENTS |= {"tilde": "tilde", "widetilde": "tilde"}
ACCENTS |= dict.fromkeys(("mathbf", "boldsymbol", "bm", "vec"), "bold")


def parts(name: str) -> tuple[list[str], str]:
    """The head and the subscripts of a name such as x12' or delta_max, and its primes."""
    stem = name.rstrip("'")
    return re.sub(r"(?<=[^\W\d_])(\d+)$", r"_\1", stem).split("_"), name[len(stem) :]


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """What all the spellings of a name have in common."""
    words, primes = parts(name)
    kept = [words[0], *(word for word in words[1:] if word != "bold")]
    return "_".join(LETTERS.get(word, word) for word in kept) + primes


def subscripted(name: str) -> tuple[str, str]:
    """a_i' as a' and i. Without a subscript, the second is empty."""
    stem, _, subscript = name.rstrip("'").rpartition("_")
    return (stem + "'" * name.count("'"), subscript) if stem and subscript else (name, "")


def with_subscript(name: str, subscript: str) -> str:
    stem = name.rstrip("'")
    return f"{stem}_{subscript}{name[len(stem) :]}" if subscript else name


def is_name(text: str) -> bool:
    """Python would also take xⁿ and πr for names."""
    is_raised = any(unicodedata.decomposition(letter).startswith("<super>") for letter in text)
    is_product = re.fullmatch(r"π[^\W\d_]\w*", text)
    return text.rstrip("'").isidentifier() and not (is_raised or is_product)
