"""Hypothesis strategies that construct valid models, points and group elements.

A *size* (``n``, ``r``, ``units``) is a number, or a pair (least, most). A *choice*
(``activation``, ``linear``, ``kinds``) is one name, or several to draw from. ``weights`` is any
strategy for exact numbers, such as ``hypothesis.strategies.integers(-2, 2)``. Shrinking can drop
any one unit, visible or hidden.

>>> from ands_symbolic import falsify
>>> falsify(lambda mu: mu.r < 1, irreducible_representations(n=1, r=(0, 1))).witness
Representation([[0, 0, 1]], [[1, 1]], tau=1)
"""

from ..padding import REDUNDANCIES
from .coordinates import changed_representations, changes
from .full_networks import BLOCKS, MAPS, damaged, member_pairs, nonmember_pairs, pairs
from .models import (
    ACTIVATIONS,
    LINEAR_PARTS,
    irreducible_representations,
    linear_parts,
    padded,
    reducible_representations,
    representations,
    symmetries,
)
from .numbers import affine_functions, affine_rows, hidden_zeros, irrationals, points, rationals
from .shapes import networks

__all__ = [
    "ACTIVATIONS",
    "BLOCKS",
    "LINEAR_PARTS",
    "MAPS",
    "REDUNDANCIES",
    "affine_functions",
    "affine_rows",
    "changed_representations",
    "changes",
    "damaged",
    "hidden_zeros",
    "irrationals",
    "irreducible_representations",
    "linear_parts",
    "member_pairs",
    "networks",
    "nonmember_pairs",
    "padded",
    "pairs",
    "points",
    "rationals",
    "reducible_representations",
    "representations",
    "symmetries",
]
