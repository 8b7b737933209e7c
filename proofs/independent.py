"""Checks by other means than the kernel, by the id of the claim that each supports."""

from soi_verified.ledger.result import Check

CHECKS: dict[str, list[Check]] = {}
