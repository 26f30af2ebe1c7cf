"""Full-text, faceted and capability search."""
