"""The zeros of a field: what `equilibria` and the checker of its certificates both prove with."""
