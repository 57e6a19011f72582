"""Networks to compress, and an integration that shares nothing with the proofs."""

import numpy as np
from scipy.integrate import solve_ivp

from ands_symbolic.fields.of_model import to_numpy
from ands_symbolic.model.change import Change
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


def random_change(n, seed=0):
    """A turn or a reflection with a shear, a scale from 1/100 to 100, an offset and a speed."""
    random = np.random.default_rng([n, seed])
    left, right = np.linalg.qr(random.normal(size=(2, n, n))).Q
    scale = 10 ** random.uniform(-2, 2)
    P = scale * (left * np.exp(random.normal(0, 0.6, n))) @ right
    q, s = 3 * scale * random.normal(size=n), 10 ** random.uniform(-1.5, 1.5)
    return Change(P.round(6), q.round(5), round(s, 4))


def symmetrised(mu, group):
    """The mean of a network's images under all these changes, with the network's own L."""
    images = [mu.transformed(change) for change in group]
    fixed = sum((image.Wv[:, : 1 + mu.n] for image in images[1:]), images[0].Wv[:, : 1 + mu.n])
    Wv = fixed.hstack(fixed, *(image.Wv[:, 1 + mu.n :] for image in images)) / len(group)
    A = fixed.vstack(*(image.A for image in images))
    return Representation(Wv, A, L=mu.L, activation=mu.activation)
