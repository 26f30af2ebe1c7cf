"""HTTP transport for registries, ClawHub and LLM endpoints."""
