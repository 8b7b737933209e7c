"""Certified bounds on a classifier's true error."""
