"""What the certificates of kinds ``change`` and ``symmetries`` are checked with.

A change (P, q, s) carries X to Y when Y(P x + q) = s P X(x). docs/methods/coordinates.md has the
argument. ``forms`` reduces a model and tests a change, ``invariants`` computes what every change
keeps, ``systems`` solves for P and q, and ``trees`` confirms that no matching was left out.
"""
