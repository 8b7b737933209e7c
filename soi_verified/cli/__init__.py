"""The `soi` command: a module for each subcommand, and the reading of files."""
