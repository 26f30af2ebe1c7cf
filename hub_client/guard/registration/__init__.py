"""Registering the guard in each agent's settings."""
