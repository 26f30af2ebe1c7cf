"""Models of command-line programs."""
