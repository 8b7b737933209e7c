"""Replays kernel proofs in Coq, so that neither the kernel nor a solver need be trusted.

Nothing here is trusted but `statements`: Coq checks whatever the rest writes against those.
"""
