"""The ledger's results as a page."""
