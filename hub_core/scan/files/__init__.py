"""Dispatch of each file to its analyzer, by file type."""
