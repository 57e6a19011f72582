"""Equation files, as a paper prints them.

From text to the trees of a smooth system, which know nothing of networks:

=============  ==============================================================================
``lines``      text to statements, each of which knows where it stands
``left_side``  the derivative in an equation, and the equation solved for it
``source``     statements to equations, definitions and assumptions, and each side to a tree
``names``      refuses names and definitions that the author hardly meant as they read
``system``     ``read_system``: all of it as a ``SmoothSystem``
=============  ==============================================================================

From those trees to an A-NDS, and back to text:

================  ===========================================================================
``terms``         a tree as a linear combination of 1, the states and the units
``exponentials``  recognises tanh and the logistic function where they are spelled with exp
``plain``         long sums as programs write them, read without a tree
``biases``        refuses parameters that may be meant as terms in the states
``network``       ``from_equations``: the A-NDS, or else the smooth system
``writer``        ``to_equations``: the model as text
================  ===========================================================================
"""

from .network import from_equations
from .system import read_system
from .writer import to_equations

__all__ = ["from_equations", "read_system", "to_equations"]
