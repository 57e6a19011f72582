"""Arithmetic with proved error bounds. Knows no networks."""
