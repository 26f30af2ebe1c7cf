"""Detectors of natural-language instructions."""
