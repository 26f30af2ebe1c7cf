"""Formats and logic shared by the client and the registry, with no network or terminal I/O."""
