"""Chapter 6: what trajectories determine."""
