"""A module for each command: its arguments, and nothing else."""
