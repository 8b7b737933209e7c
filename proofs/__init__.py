"""The ledger: a module for each section of each paper."""
