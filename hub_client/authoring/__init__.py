"""Authoring skills: scaffolding, linting and test cases."""
