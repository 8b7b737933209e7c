"""What a statement means: how it is read, written and evaluated. All of it is trusted."""
