"""From text or LaTeX to a syntax tree. Both notations go through one grammar."""
