"""Talking to registries: their settings, their API, and their signed index."""
