"""Tactics for limits, series, integrals, derivatives and suprema."""

from soi_verified.prover.search.goal import Tactic

TACTICS: tuple[Tactic, ...] = ()
