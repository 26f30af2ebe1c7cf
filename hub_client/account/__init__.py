"""This machine's tokens and signing keys, and the registry's account API."""
