"""From text, LaTeX and sympy to kernel terms."""
