"""Users' tables, arrays and problem files."""
