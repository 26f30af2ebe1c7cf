"""Version resolution, and the recall checks that exclude versions from it."""
