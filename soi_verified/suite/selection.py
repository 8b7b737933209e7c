"""Finds claims by id or prefix."""

from collections.abc import Sequence
from difflib import get_close_matches

from soi_verified.errors import InputError
from soi_verified.ledger.claim import Claim
from soi_verified.proofs.index import CLAIMS


def select(names: Sequence[str]) -> list[Claim]:
    """An id means that claim alone. Anything else is a prefix, and no name means all."""
    chosen = {claim_id for name in names for claim_id in _matches(name.strip().lower())}
    return [claim for claim in CLAIMS.values() if claim.id in chosen or not names]


def find(name: str) -> Claim:
    claim, *others = select([name])
    if others:
        ids = ", ".join(each.id for each in (claim, *others))
        raise InputError(f"{name!r} is the start of several ids: {ids}")
    return claim


def _matches(name: str) -> list[str]:
    if name in CLAIMS:
        return [name]
    if matches := [claim_id for claim_id in CLAIMS if claim_id.startswith(name)]:
        return matches
    close = get_close_matches(name, CLAIMS, 3, 0.5)
    hint = f"did you mean {' or '.join(close)}?" if close else "`soi verify --list` shows them"
    raise InputError(f"no claim's id starts with {name!r}; {hint}")
