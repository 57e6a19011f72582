"""The sieve keeps every zero that is not in a region."""

import numpy as np
import pytest
from flint import arb
from oracles.portraits import network

from ands_symbolic import equilibria
from ands_symbolic.fields.of_model import field_of
from ands_symbolic.fields.zeros.sieve import sieved
from ands_symbolic.numerics.boxes import overlap


@pytest.mark.parametrize("seed", range(4))
def test_only_the_boxes_of_unknown_zeros_are_left(seed):
    model = network(seed, 2, 40, spread=3)
    listed = equilibria(model, complete=False).equilibria
    first, *others = (np.array(list(map(float, e.point))).tolist() for e in listed)
    field, whole = field_of(model), [arb(0, 200)] * 2
    left = sieved(field, whole, [[arb(x, 1e-4) for x in zero] for zero in others])
    assert 1 <= len(left) <= 4
    assert all(overlap(box, [arb(x, 1e-9) for x in first]) for box in left.values())
    assert left.keys() <= sieved(field, whole, []).keys()
