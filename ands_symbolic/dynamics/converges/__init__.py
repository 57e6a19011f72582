"""``converges``: one limit for all trajectories from a box, or from anywhere."""
