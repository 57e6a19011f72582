"""The functions that a smooth system may call, besides those of exact numbers."""

from __future__ import annotations

ELEMENTARY = frozenset({"sin", "cos", "softplus"})
"""Engines compute these themselves. softplus(u) is log(1 + exp(u))."""

FORMULAS = {
    "tan": "sin(u)/cos(u)",
    "silu": "u*sigmoid(u)",
    "gelu": "u*(1 + erf(u/sqrt(2)))/2",
    "gelu_tanh": "u*(1 + tanh(sqrt(2/pi)*(u + 0.044715*u^3)))/2",
}
"""These are their formulas in u. The last is Hendrycks and Gimpel's approximation of GELU."""

SMOOTH_FUNCTIONS = ELEMENTARY | frozenset(FORMULAS)
"""Such a word is a function only before a bracket, so a parameter of that name stays one."""
