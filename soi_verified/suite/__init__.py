"""Runs the ledger: `verify` checks claims, and `explain` gives their derivations."""
