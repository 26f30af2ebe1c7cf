"""Reviewing a skill with a language model, which can add findings but not remove any."""
