"""What a claim is, and how its verdict is computed. The claims are in `proofs`."""
