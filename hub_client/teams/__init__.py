"""Signing reviews, and reporting the inventory to an organisation."""
