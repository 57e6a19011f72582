"""Taylor steps with proved errors, from a point or a small box. ``orbit`` is the way in.

``layered`` takes any smooth field, and ``tanh`` a network of tanh units. They share the rest:

- numbers in fixed point: ``arithmetic``, ``products``, ``weights``, ``tails``;
- the same as limbs: ``grid``, ``convolutions``, ``limbs``;
- the choice of steps, and how they carry errors: ``control``, ``transition``, ``spread``, ``step``.
"""
