"""The `jinx` command."""
