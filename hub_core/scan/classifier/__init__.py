"""The classifier of natural-language instructions. `training/` produces its weights."""
