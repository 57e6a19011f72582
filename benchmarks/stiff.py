"""Certified flows of stiff models, beside SciPy's Radau and LSODA and heyoka, which prove nothing.

    python benchmarks/stiff.py

Times are CPU seconds on one thread. ``flow`` proves 15 and 50 digits. SciPy gets the Jacobian and
its tightest tolerance, and its error is measured against ``flow``. heyoka is explicit, and works in
doubles without its optimiser; where it would need many steps, a part of the time is scaled up (~).
"""

import random
import time
from fractions import Fraction
from functools import partial

import numpy as np
from flows import Setting, general_sides, heyoka
from scipy.integrate import solve_ivp
from threadpoolctl import threadpool_limits
from timing import table

from ands_symbolic import flow, loads, to_numpy

MOST_STIFFNESS = 10**5
"""Of time/τ: heyoka runs this far at most."""


def population(n):
    """A dense network, whose first half is fast."""
    rng = random.Random(n)

    def equation(i):
        gains = ((0.5 if max(i, j) < n // 2 else 2) / n**0.5 for j in range(n))
        terms = " + ".join(f"({rng.gauss(0, g):.4f})*tanh(x{j})" for j, g in enumerate(gains))
        return f"x{i}' = ({terms} + (-1.0)*x{i})" + "*RATE" * (i < n // 2)

    return "\n".join(map(equation, range(n))), [(-1) ** k for k in range(n)], 10


MODELS = {
    "fast inhibition": (
        "x' = 3*tanh(x) - x - 2*tanh(z) - tanh(y)\ny' = (tanh(x) - y)*RATE\nz' = tanh(x) - z/2",
        [1, 0, 0],
        20,
    ),
    "van der Pol, 3 jumps": ("x' = (y - x*x*x/3 + x)*RATE\ny' = -x", [2, 0], Fraction(5, 2)),
    "20 states, 10 fast": population(20),
}


def timed(work):
    begin = time.process_time()
    result = work()
    return time.process_time() - begin, result


def with_scipy(method, model, start, end):
    f = to_numpy(model)
    return solve_ivp(f, (0, float(end)), start, method, jac=f.jacobian, rtol=3e-14, atol=1e-15)


def with_heyoka(text, start, end, rate):
    real, keywords = Setting("double", cached=False).options(15)
    sides = general_sides(text, real)
    build, solver = timed(lambda: heyoka.taylor_adaptive(sides, np.array(start, float), **keywords))
    share = min(MOST_STIFFNESS / float(end * rate), 1)
    seconds = build + timed(lambda: solver.propagate_until(float(end) * share))[0] / share
    return seconds, "~" * (share < 1)


def row(name, power):
    text, start, end = MODELS[name]
    text = text.replace("RATE", str(10**power))
    model = loads(text)
    ours, result = timed(partial(flow, model, start, end))
    cells = [name, f"1e-{power}", ours, timed(partial(flow, model, start, end, digits=50))[0]]
    for method in ("Radau", "LSODA"):
        seconds, found = timed(partial(with_scipy, method, model, start, end))
        error = abs(found.y[:, -1] - np.array(result.state, float)).max()
        cells += [seconds / ours, f"{error:.0e}"] if found.success else ["fails", "-"]
    seconds, mark = with_heyoka(text, start, end, 10**power)
    return [*cells, f"{mark}{seconds / ours:.3g}"]


if __name__ == "__main__":
    with threadpool_limits(1):
        flow(loads("x' = (sin(t) - x)*10^6"), [1], 1)  # loads the modules
        ratios = ["Radau, ratio", "its error", "LSODA, ratio", "its error", "heyoka, ratio"]
        table(
            ["model", "τ", "flow, 15 digits (s)", "50 digits (s)", *ratios],
            (row(name, power) for name in MODELS for power in (2, 4, 6, 9)),
        )
