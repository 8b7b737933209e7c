"""Checked proofs, an exact oracle and an inequality prover for two prototype classifiers."""

import lazy_loader

# The names are in the stub beside this file. Each is loaded on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
