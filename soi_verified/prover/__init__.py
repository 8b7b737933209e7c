"""The parser, tactics and counterexample search. The kernel checks what they find."""
