"""The half of the scanner that reads everything but code: file kinds, prose, carriers."""
