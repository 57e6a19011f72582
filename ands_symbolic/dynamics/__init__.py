"""Chapters 2, 3 and 6: flows, equilibria, cycles, crossings, the NDS test, identifiability."""
