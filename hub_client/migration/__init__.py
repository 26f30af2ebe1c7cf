"""Importing skills into a registry, and adopting unmanaged skills."""
