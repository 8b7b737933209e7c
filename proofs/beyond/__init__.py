"""This project's own derivations."""
