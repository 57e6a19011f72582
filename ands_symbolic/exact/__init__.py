"""Exact real numbers: parsing, zero and sign tests, rank, balls. Knows no networks."""
