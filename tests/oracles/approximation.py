"""Networks to compress, and an integration that shares nothing with the proofs."""

import numpy as np
from scipy.integrate import solve_ivp

from ands_symbolic.fields.of_model import to_numpy
from ands_symbolic.model.representation import Representation


def low_rank(n, r, seed=0):
    random = np.random.default_rng(seed)
    A = random.normal(0, 2, (r, n + 1))
    outgoing = (A[:, 1:].T / 2 + random.normal(size=(n, r))) * np.sqrt(2) / r
    return Representation(np.hstack([np.zeros((n, n + 1)), outgoing]), A)


def grid(box, count):
    """Points as columns, the corners among them."""
    axes = [np.linspace(float(low), float(high), count) for low, high in box]
    return np.array(np.meshgrid(*axes)).reshape(len(box), -1)


def paths(field, starts, time):
    """(state, start, moment), for a field on columns."""
    found = solve_ivp(
        lambda t, x: np.ravel(field(t, x.reshape(starts.shape))),
        (0, time),
        starts.ravel(),
        method="DOP853",
        t_eval=np.linspace(0, time, 41),
        rtol=1e-10,
        atol=1e-11,
    )
    assert found.success
    return found.y.reshape(*starts.shape, -1)


def field_distance(first, second, box, count=101):
    x = grid(box, count)
    return np.linalg.norm(to_numpy(first)(0, x) - to_numpy(second)(0, x), axis=0).max()
