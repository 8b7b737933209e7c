"""The claims that count functions or speak of probability, checked by Coq."""
