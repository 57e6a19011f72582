"""Enclosures of all trajectories from a box. docs/methods/sets.md has the argument.

From the bottom up: ``polynomials`` and ``zonotopes`` hold a set; ``expansions`` and ``forms`` take
it through a layered program; ``guess`` and ``step`` move it for a short time; ``course`` and
``carry`` follow it for a long one. ``survey`` and ``cover`` decide how to cut a box.

To follow a box, make a ``Course`` and call ``carry`` (one piece, step by step) or ``covered`` (as
many pieces as it takes to be tight).
"""
