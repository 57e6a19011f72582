"""Recover a network from its trajectories: exactly from clean samples, closely from noisy ones."""

import numpy as np
from scipy.integrate import solve_ivp

from ands_symbolic import equivalent, learn, loads, to_numpy

truth = loads("""
u' = -u + 2*tanh(v) + 3/4*tanh(2u - v + 1/2)
v' = -v - 3/2*tanh(u) + tanh(v) - 1/2*tanh(2u - v + 1/2) + 1/4
""")

rng = np.random.default_rng(0)
t = np.linspace(0, 4, 25)
clean = [
    (t, solve_ivp(to_numpy(truth), (0, 4), start, t_eval=t, rtol=1e-10, atol=1e-10).y.T)
    for start in rng.uniform(-2, 2, (8, 2))
]

fitted = learn(clean, states="u,v")
print(fitted)
print("The same A-NDS as the truth?", equivalent(fitted.model, truth).status, end="\n\n")

noisy = [(t, x + rng.normal(scale=0.01, size=x.shape)) for t, x in clean]
print(learn(noisy, states="u,v", hidden=1))
