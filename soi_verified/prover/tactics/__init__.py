"""Ways to find a proof. Each ends in kernel rules, so none is trusted."""
