"""Equilibria by dense sweeps in floats, with none of the package's code."""

import numpy as np


def on_a_line(f, grid):
    """The unstable directions of each zero of a scalar field, from its changes of sign."""
    steps = np.diff((f(grid) > 0).astype(int))
    return tuple(sorted(int(step > 0) for step in steps[steps != 0]))


def of_a_network(W, bias, starts=1000):
    """The same for x' = -x + W tanh(x) + bias, by damped Newton steps from many starts."""
    n = len(W)
    # Each unit starts saturated at either end, or anywhere in between.
    x = np.random.default_rng(0).uniform(-2, 2, (starts, n))
    x[::2] = x[::2].clip(-1, 1) @ W.T + bias

    def field(x):
        return -x + np.tanh(x) @ W.T + bias

    def jacobian(x):
        return W * (1 - np.tanh(x) ** 2)[:, None, :] - np.eye(n)

    for _ in range(25):
        x = x - np.linalg.solve(jacobian(x), field(x)[:, :, None])[:, :, 0].clip(-1, 1)
    zeros = []
    for point in np.unique(x[np.abs(field(x)).max(1) < 1e-13].round(10), axis=0):
        if all(np.abs(point - other).max() > 1e-7 for other in zeros):
            zeros.append(point)
    return tuple(sorted((np.linalg.eigvals(jacobian(np.array(zeros))).real > 0).sum(1).tolist()))
