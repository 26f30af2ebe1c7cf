"""Third-party client protocols, as a thin layer over the catalog services."""
