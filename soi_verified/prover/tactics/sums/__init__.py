"""Tactics for sums and products of symbolic length."""
