"""The `leastline` command."""
