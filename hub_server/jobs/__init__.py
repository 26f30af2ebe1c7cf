"""Background jobs and webhook delivery."""
