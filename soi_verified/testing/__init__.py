"""Hypothesis strategies, the conformance kit and test vectors."""
