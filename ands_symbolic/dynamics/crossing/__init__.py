"""``crossing``: visible trajectories that meet."""
