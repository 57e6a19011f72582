"""Theorem 3.6 at work: approximate a flow, learn from trajectories, compress a model."""
