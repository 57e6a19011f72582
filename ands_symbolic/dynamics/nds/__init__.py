"""``nds``: whether a pair produces a dynamical system (section 3.2)."""
