"""Auditing installed skills: origin, capabilities, drift, policy and recalls."""
