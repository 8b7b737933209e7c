"""From kernel terms to text, LaTeX and sympy."""
