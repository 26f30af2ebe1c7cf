"""The event log and the durable task queue."""
