"""Floating-point filters. Each gives an answer or "undecided"; none changes a result."""
