"""The installer. `pipeline` runs its stages: resolve, fetch, approve and commit."""
