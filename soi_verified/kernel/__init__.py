"""Terms, rules, axioms and the SMT-LIB printer: all that a proof trusts."""
