"""Equivalence up to coordinates and time. docs/methods/coordinates.md has the proofs."""
