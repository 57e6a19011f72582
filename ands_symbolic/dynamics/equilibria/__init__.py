"""``equilibria``: the zeros of a field, and their stability."""
