"""Hypothesis strategies, and the search for counterexamples."""
