"""Unsigned sources: git repositories and ClawHub."""
