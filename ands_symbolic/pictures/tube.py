"""Draws where all trajectories from a box are, state by state against the time."""

from __future__ import annotations

from contextlib import suppress

import numpy as np
from gmpy2 import mpq
from matplotlib.figure import Figure

from ..exact.real import Scalar
from ..fields.numeric import to_float
from ..flows.driven import DrivenProblem
from ..flows.sets.boxes import BoxFlow, course_of
from ..flows.sets.survey import Sampler
from ..flows.sketch import BrokeOff
from ..numerics.arrays import hull
from ..numerics.rounding import Floats
from ..runtime.budget import current
from . import style

_SLICES = 240
"""Of the time. Each is drawn as one proved interval."""
_SHOWN = 9
"""Sampled trajectories."""


def tube_picture(
    problem: DrivenProblem, time: Scalar, shown: list[int], title: str | None
) -> Figure:
    """A panel for each of the states with the indices ``shown``."""
    sets = BoxFlow(problem.pieces, hull(problem.sides), problem.signals)
    with current().share(1 / 2).enforced():  # the rest is for reading the slices
        coarse = sets.between(time, time).coarse
    edges = [time * mpq(k, _SLICES) for k in range(_SLICES + 1)]
    slices = [sets.between(*edges[k : k + 2]).states for k in range(_SLICES)]
    times, samples = np.array(list(map(to_float, edges))), _samples(problem, time)
    figure = style.canvas(10, 2.4 + 1.9 * len(shown), title)
    panels = figure.subplots(len(shown), sharex=True, squeeze=False)[:, 0]
    for axes, j in zip(panels, shown, strict=True):
        ends = np.array([(float(x[j].lower()), float(x[j].upper())) for x in slices])
        axes.stairs(
            ends[:, 1], times, baseline=ends[:, 0], fill=True, color=style.BLUE, alpha=0.35,
            label="proved to hold every trajectory",
        )  # fmt: skip
        for moments, paths in samples:
            axes.plot(moments, paths[:, :, j], color=style.INK, linewidth=0.6, label="samples")
        room = np.ptp(ends) / 20 or 1
        window = np.array([sorted(times[[0, -1]]), [ends.min() - room, ends.max() + room]])
        style.dress(axes, ["t" * (j == shown[-1]), style.pretty(problem.names[j])], window)
    if coarse:
        note = "The tube holds, but may be far too wide."
        panels[0].set_title(note, fontsize=11, loc="left", **style.PLAIN)
    style.legend(figure)
    return figure


def _samples(problem: DrivenProblem, time: Scalar) -> list[tuple[Floats, Floats]]:
    """Times, and some trajectories at them; nothing if floats cannot follow those."""
    course, box = course_of(problem.pieces(time), hull(problem.sides), problem.signals)
    sampler = Sampler(course, box, 2 * _SLICES)
    shares = np.linspace(0, 1, sampler.slots * sampler.looks + 1)[1:]
    moments = [0.0, *(phase.time(share) for phase in course.phases for share in shares)]
    with suppress(BrokeOff):
        return [(np.array(moments), sampler.paths(sampler.random()[:_SHOWN]))]
    return []
