"""The equilibria of x' = X(x, p) as one parameter p ranges over an interval: what is proved.

The search in ``dynamics/bifurcations`` and the checker share all of it, and none of it searches.
docs/methods/bifurcations.md has the argument.

- ``family``: the field, with p as its last variable, and a box around all equilibria.
- ``cover``: cells that hold no equilibrium, only hyperbolic ones, or lie in a neighbourhood.
- ``critical``: neighbourhoods with exactly one equilibrium that is not hyperbolic.
- ``frames`` and ``branching``: the same for a point at which two branches cross.
- ``slices``: the equilibria at one value of p, or on one face of the box.
- ``gaps``: the intervals of p between all the values at which anything can change.
"""
