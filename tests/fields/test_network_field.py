import pickle

import numpy as np
from flint import arb

from ands_symbolic import Representation
from ands_symbolic.fields.network import NetworkField
from ands_symbolic.numerics.arrays import BallArray, arithmetic

FIELD = NetworkField(Representation([[0, 2]]))


def test_a_worker_gets_the_same_taylor_models():
    copies = FIELD.cells, pickle.loads(pickle.dumps(FIELD.cells))
    with arithmetic():
        here, there = (c.taylor(BallArray.exact(np.ones((1, 1))), np.ones(1), 3) for c in copies)
    assert pickle.dumps(here) == pickle.dumps(there)


def test_an_undefined_state_gives_an_undefined_field():
    assert not FIELD.values([arb.nan()], 64)[0].is_finite()
    assert not FIELD.jacobian([arb.nan()], 64)[0, 0].is_finite()
