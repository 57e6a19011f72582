"""Bring in networks from arrays, ask exact questions about them, and hand one to SciPy."""

import numpy as np
from scipy.integrate import solve_ivp

from ands_symbolic import equivalent, from_ctrnn, from_low_rank, from_mlp, minimal, reduce, to_numpy

rng = np.random.default_rng(0)
W1, b1, W2, b2 = (rng.normal(size=shape) for shape in [(16, 2), 16, (2, 16), 2])
mlp = from_mlp(W1, b1, W2, b2, layout="out_in")

print("An MLP, and a copy with its units reversed and flipped:")
print(equivalent(mlp, from_mlp(-W1[::-1], -b1[::-1], -W2[:, ::-1], b2, layout="out_in")))

print("\nThe same MLP after one weight moves to the next float:")
W1[3, 0] = np.nextafter(W1[3, 0], np.inf)
print(equivalent(mlp, from_mlp(W1, b1, W2, b2, layout="out_in")))

print("\nA rank-one RNN of six neurons, on its invariant line:")
m, n = np.array([2, -2, 1, 0, 3, 3]), np.array([3, -3, 6, 5, 1, -1])
print(reduce(from_low_rank(m, n, scale="1/6")))

print("\nBeer's oscillator (Beer 1995):")
beer = from_ctrnn([[4.5, 1], [-1, 4.5]], layout="out_in", biases=[-2.75, -1.75])
print(minimal(beer))
f = to_numpy(beer)
end = solve_ivp(f, (0, 100), [1, 1], method="LSODA", jac=f.jacobian, rtol=1e-8).y[:, -1]
print("SciPy's state at t = 100, not certified:", end.round(3))
