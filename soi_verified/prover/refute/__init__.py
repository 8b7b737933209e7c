"""The search for a witness and, apart from it, the trusted confirmation."""
