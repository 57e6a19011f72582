"""``flow`` from boxes, beside codac's Lohner method and immrax's embedding system.

Run ``python benchmarks/sets.py``. A width is the largest of any state at the end, over the largest
among sampled trajectories. immrax takes Euler steps in floats, so its boxes are not proved.
"""

from pathlib import Path

import codac
import immrax
import jax
import jax.numpy as jnp
import numpy as np
from gmpy2 import mpq
from timing import best, cpu_time, table

from ands_symbolic import Representation, flow, load
from ands_symbolic.fields.of_model import field_of, to_numpy
from ands_symbolic.flows.sets.course import Course
from ands_symbolic.flows.sets.survey import Sampled
from ands_symbolic.model.pair import as_representation
from ands_symbolic.numerics.arrays import BallArray

EXAMPLES = Path(__file__).parent.parent / "examples"
STEP = 0.02
"""Of both peers."""
MOST_FOR_CODAC = 5
"""States. On 20 it gave no answer within a minute."""


def dense(n):
    """Of gain 1.5, with a start."""
    rng = np.random.default_rng(n)
    weights = (rng.normal(size=(n, n)) * 15_000 / n**0.5).astype(int).tolist()
    model = Representation([[0, *(mpq(w, 10_000) for w in row)] for row in weights])
    return model, rng.normal(size=n).round(2)


def by_codac(f, centre, radius, end):
    x = codac.VectorVar(len(centre))

    def affine(rows, bias, values):
        terms = (
            [float(w) * v for w, v in zip(row, values, strict=True) if w] or [0 * values[0]]
            for row in rows
        )
        return [sum(row[1:], row[0]) + float(b) for row, b in zip(terms, bias, strict=True)]

    states = [x[k] for k in range(len(centre))]
    units = list(map(codac.tanh, affine(f.slopes, f.offsets, states)))
    field = codac.AnalyticFunction([x], affine(np.hstack([f.L, f.weights]), f.bias, states + units))
    tube = codac.SlicedTube(
        codac.create_tdomain([0, end], STEP, True), codac.IntervalVector(len(centre))
    )
    tube.set(codac.IntervalVector([[c - radius, c + radius] for c in centre]), 0.0)
    start = cpu_time()
    try:
        codac.CtcLohner(field).contract(tube, codac.TimePropag.FWD)
    except RuntimeError:
        return "fails", cpu_time() - start
    return tube(float(end)).max_diam() / 2, cpu_time() - start


def by_immrax(f, centre, radius, end):
    """Its time is without the compilation."""

    class Network(immrax.System):
        evolution, xlen = "continuous", len(centre)

        def __init__(self):
            pass

        def f(self, t, x):
            return f.L @ x + f.bias + f.weights @ jnp.tanh(f.slopes @ x + f.offsets)

    embedding = immrax.natemb(Network())
    steps = round(end / STEP)
    run = jax.jit(
        lambda x: jax.lax.fori_loop(0, steps, lambda _, y: y + STEP * embedding.E(0, y), x)
    )
    box = jnp.concatenate([centre - radius, centre + radius])
    low, high = np.split(np.asarray(run(box)), 2)
    return float((high - low).max() / 2), best(lambda: run(box).block_until_ready())


def row(name, model, centre, radius, end):
    model, centre = as_representation(model).with_tanh(), np.array(centre, float)
    sampled = Sampled.of(
        Course.of(field_of(model), mpq(end)), BallArray(centre, np.full(len(centre), radius))
    )
    true = float((sampled.high - sampled.low).max() / 2)
    box = [(f"{c - radius:.6f}", f"{c + radius:.6f}") for c in centre]
    answers = []
    seconds = best(lambda: answers.append(flow(model, box, end)), 1 if model.n > 20 else 2)
    results = [(float(max(x.rad for x in answers[0].enclosures)), seconds)]
    case = to_numpy(model), centre, radius, end
    results += [by_codac(*case) if model.n <= MOST_FOR_CODAC else ("", ""), by_immrax(*case)]
    cells = [(w if isinstance(w, str) else w / true, s) for w, s in results]
    return name, radius, end, *(x for cell in cells for x in cell)


if __name__ == "__main__":
    jax.config.update("jax_enable_x64", True)
    beer, example = load(EXAMPLES / "beer_oscillator.ands"), load(EXAMPLES / "example12.json")
    cases = [
        *(("Beer's oscillator", beer, [3, 2], radius, 20) for radius in (0.001, 0.1)),
        *(("Example 12", example, [-3.5, 0.5, 3.25], radius, 20) for radius in (0.001, 0.1)),
        *((f"dense, {n} states", *dense(n), 0.01, 5) for n in (5, 20, 100)),
    ]
    peers = [f"{who}{what}" for who in ("ands", "codac", "immrax") for what in (": width", " (s)")]
    table(["network", "radius", "time", *peers], (row(*case) for case in cases))
