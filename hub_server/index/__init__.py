"""The TUF repository: signing, storing and renewing metadata."""
