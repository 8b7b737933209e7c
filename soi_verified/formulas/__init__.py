"""The papers' formulas, each written once and free of branches, over any arithmetic."""
