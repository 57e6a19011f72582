"""Proved bounds on the distance between two vector fields, and between their flows."""
