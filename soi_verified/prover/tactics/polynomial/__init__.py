"""Tactics for polynomials, quotients and roots."""
