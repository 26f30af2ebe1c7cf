"""Keys, signed statements and the checks that turn a download into a trusted release."""
