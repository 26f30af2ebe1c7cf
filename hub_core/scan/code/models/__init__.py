"""Models of library APIs."""
