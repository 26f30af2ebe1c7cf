"""Project files and machine-local install state. No network access."""
