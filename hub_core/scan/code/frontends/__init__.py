"""One evaluator per language."""
