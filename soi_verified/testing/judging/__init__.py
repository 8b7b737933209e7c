"""Holding a candidate's answers against the exact ones, and explaining a failure."""
