"""Goals, budgets, the order of the tactics, and normal forms."""
