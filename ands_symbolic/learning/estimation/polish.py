"""The last refinement: the nodes are made to lie on true trajectories of the network."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...runtime.budget import Budget
from ...runtime.errors import Undecided
from .moves import SLACK
from .network import Candidate
from .samples import Samples
from .shooting import Estimate, Linearisation, refine, settle

_SLACKS = (SLACK, 1e-3, 1e-5, 0)
_PIECES = (256, 32, 8, 2)
"""The lengths to which trajectories are cut, in turn, if the network cannot follow them whole."""


def polished(samples: Samples, estimate: Estimate, until: Budget) -> Linearisation:
    """The least-squares fit to the trajectories, each state weighted by its own noise."""
    here = settle(samples, estimate.net, samples.y, SLACK, estimate.error)
    here = refine(here, 6, 1, until)
    start = here.estimate()
    if start.is_noise:
        noise = np.sqrt(np.mean((samples.y - start.nodes) ** 2, axis=0)) / start.error
        noise = np.maximum(noise, 0.01)
        samples = replace(samples, noise=noise / np.sqrt(np.mean(noise**2)))
    # A nearly linear unit makes a long narrow valley. Small networks can afford to follow it.
    iterations = int(np.clip(1e8 / (samples.equations * len(start.net.weights) ** 2), 30, 300))
    for pieces in _cuts(samples):
        with suppress(FloatingPointError):
            found = start
            for slack in _SLACKS[1:]:
                here = settle(pieces, found.net, found.nodes, slack, found.error)
                gain = 0.3 if found.is_noise else pieces.equations / 500
                found = refine(here, 2 if slack else iterations, gain, until).estimate()
            here = settle(pieces, found.net, found.nodes, 0, found.error, rounds=8)
            if _follows(here, start.error):
                return here
    raise Undecided("the best fit is too stiff to integrate; sample more densely, or give tau")


def followed(samples: Samples, net: Candidate, error: float) -> Linearisation:
    """The trajectories of a fixed network that pass closest to the samples."""
    for pieces in _cuts(samples):
        with suppress(FloatingPointError):
            nodes = samples.y
            for slack in _SLACKS:
                here = settle(pieces, net, nodes, slack, error / 100, rounds=8, weights=False)
                nodes = here.nodes_for(here.residual)
            if _follows(here, error):
                return here
    raise Undecided("the fit does not follow all of the data; give it fewer samples")


def _cuts(samples: Samples) -> Iterator[Samples]:
    yield samples
    yield from (samples.cut(length) for length in _PIECES if length <= samples.position.max())


def _follows(here: Linearisation, expected: float) -> bool:
    """Whether the flow takes each node to the next, and the nodes stay near the samples."""
    left, nodes = here.samples.left, here.nodes_for(here.residual)
    jump = np.abs(here.stepper.flow(here.net, nodes[left]) - nodes[left + 1]).max()
    near = here.error < max(2 * expected, 0.05) or here.samples.position.max() == 1
    return bool(near and jump < here.error / 20 + 1e-12)
