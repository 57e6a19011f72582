"""Train the network of docs/tutorials/trained-network.md, and save its arrays.

The network is x' = -x + W2 tanh(W1 x + b1) + b2. Its task is to carry each point of the plane to
one of three memories, chosen by the arm of a spiral that the point starts in.
"""

import numpy as np
from scipy.optimize import minimize

HIDDEN, STEPS, STEP = 12, 40, 0.2  # Euler steps, up to the time 8
DECAY = 1e-3  # of the weights, which keeps the units gentle
SHAPES = {"W1": (HIDDEN, 2), "b1": (HIDDEN,), "W2": (2, HIDDEN), "b2": (2,)}
ENDS = np.cumsum([np.prod(shape) for shape in SHAPES.values()])
THIRD = 2 * np.pi / 3

random = np.random.default_rng(0)
starts = random.uniform(-2, 2, (400, 2))
twisted = np.arctan2(starts[:, 1], starts[:, 0]) + 0.5 * (np.hypot(*starts.T) - 1)
angles = THIRD * np.round(twisted / THIRD)
memories = np.column_stack([np.cos(angles), np.sin(angles)])


def arrays(weights):
    parts = np.split(weights, ENDS[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, SHAPES.values(), strict=True)]


def loss_and_gradient(weights):
    """The mean square distance from the memories over all times; backpropagation through time."""
    W1, b1, W2, b2 = arrays(weights)
    x, history = starts, []
    for _ in range(STEPS):
        units = np.tanh(x @ W1.T + b1)
        history.append((x, units))
        x = x + STEP * (-x + units @ W2.T + b2)
    loss, gradient, dx = DECAY * weights @ weights / 2, DECAY * weights, np.zeros_like(x)
    dW1, db1, dW2, db2 = arrays(gradient)
    for x, units in reversed(history):
        inner = STEP * (dx @ W2) * (1 - units**2)
        dW1 += inner.T @ x
        db1 += inner.sum(axis=0)
        dW2 += STEP * dx.T @ units
        db2 += STEP * dx.sum(axis=0)
        dx = (1 - STEP) * dx + inner @ W1 + 2 * (x - memories) / (len(x) * STEPS)
        loss += np.sum((x - memories) ** 2) / (len(x) * STEPS)
    return loss, gradient


first = random.normal(0, 1, ENDS[-1])
best = minimize(loss_and_gradient, first, jac=True, method="L-BFGS-B", options={"maxiter": 300})
np.savez("memory_weights.npz", **dict(zip(SHAPES, arrays(best.x), strict=True)))
print(f"Wrote memory_weights.npz, with the loss {best.fun:.3f}.")
