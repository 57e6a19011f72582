"""Trajectories of a field, from a point or from a set."""
