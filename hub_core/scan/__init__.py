"""The static scanner: it reports a skill's capabilities and findings."""
