"""``learn``: a network fitted to sampled trajectories (sections 3.3 and 5.1)."""
