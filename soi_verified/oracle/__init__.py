"""Exact numbers, metric spaces, classifiers, risks and certified bounds: the truth."""
