"""The steps of each command that reads tables: read, compute, and show."""
