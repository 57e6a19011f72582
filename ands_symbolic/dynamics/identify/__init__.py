"""``identify``: what trajectories determine (chapter 6)."""
