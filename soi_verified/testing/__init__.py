"""Test another implementation against the oracle. The strategies are in `strategies`."""

import lazy_loader

# The names are in the stub beside this file. A candidate's process needs none of them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
