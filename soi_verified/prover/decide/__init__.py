"""From a question to its verdict: `prove`, derivations, batches and results."""
