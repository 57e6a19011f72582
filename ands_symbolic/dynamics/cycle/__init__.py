"""``cycle``: periodic orbits."""
