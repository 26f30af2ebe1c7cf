"""The `skillward` command."""
