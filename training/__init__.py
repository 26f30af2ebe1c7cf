"""Training of the instruction classifier. See docs/classifier.md."""
