"""Static analysis of code: abstract interpretation with taint tracking."""
