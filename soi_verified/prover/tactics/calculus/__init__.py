"""Tactics that use derivatives, intervals, exp and log."""
