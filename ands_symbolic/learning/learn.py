"""A-NDS-based learning (sections 3.3 and 5.1): a network fitted to sampled trajectories."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..algebra.canonical import tidied
from ..exact.reading import Reader
from ..exact.real import Scalar, parameters
from ..exact.tokens import split_commas
from ..formats.trajectories import Array, Trajectories, read_trajectories
from ..model.activations import activation_named
from ..model.leak import read_linear_part
from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import BadInput, OutOfTime, Undecided
from ..runtime.options import whole_number
from ..runtime.workers import Workers, one_blas_thread
from .estimation.frame import Frame, normalised
from .estimation.freedom import freedom
from .estimation.inputs import are_held
from .estimation.polish import followed, polished
from .estimation.rationals import rounded
from .estimation.samples import Samples, rms
from .estimation.search import FitSearch, carried
from .estimation.shooting import NEGLIGIBLE, Estimate, Linearisation
from .fitted import Fitted

MAX_WEIGHTS = 3000
"""The numbers that one fit may have. Each step solves a linear system of this size."""

_SEARCH_NUMBERS = 3000
_POLISH_ENTRIES = 5_000_000
"""Samples times states in the search; that times the weights in the last refinement."""

_EXACT_ERROR, _AS_GOOD = 1e-5, 1.2
"""Below this error the data have no noise. A smaller model may then miss by this factor more."""

_POOR, _POOR_NOISE = 0.1, 0.4
"""A residual above this share of the spread is warned of; later, if it looks like mere noise."""


@long_call
def learn(
    data: Any,
    *,
    hidden: int | None = None,
    tau: Any = None,
    activation: str = "tanh",
    states: Sequence[str] | str | None = None,
    inputs: Sequence[str] | str | None = None,
    hold: bool | None = None,
    time: str | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    timeout: float | None = 120,
    progress: Progress | None = None,
) -> Fitted:
    """An A-NDS fitted to trajectories: CSV files, a pair ``(t, x)`` of arrays, or a list of pairs.

    ``hidden`` is chosen on held-out data if not given. ``tau`` is fitted if not given: one for all
    states or, with ``"each"``, one a state. ``states`` and ``time`` name the columns to use. The
    result depends on ``seed`` but not on the number of workers, unless ``timeout`` cuts the search
    short: then the best fit so far comes back with a warning.

    ``inputs`` names columns that drive the states, and become the model's parameters. With ``hold``
    each keeps its value until the next sample, and without it varies smoothly; by default its
    samples decide.

    >>> t = np.linspace(0, 3, 30)
    >>> print(learn([(t, 3 + c * np.exp(-t / 2)) for c in (-5, 1)], states="v").model)
    v' = -1/2*v + 3/2
    """
    budget = Budget(timeout, progress)
    with budget.enforced():
        trajectories = read_trajectories(data, states=states, time=time, inputs=inputs)
    seed = whole_number(seed, "seed")
    hidden = None if hidden is None else whole_number(hidden, "hidden")
    one_each = isinstance(tau, str) and tau == "each"
    rates = None if tau is None or one_each else _rates(tau, len(trajectories.states))
    with budget.overtime().enforced(), one_blas_thread(), np.errstate(all="ignore"):
        held = np.full(len(trajectories.inputs), bool(hold))
        if hold is None and trajectories.inputs:
            held = are_held(trajectories.times, trajectories.input_values)
        frame, samples = normalised(
            trajectories, rates, one_each, activation_named(activation), held
        )
        _check_size(frame, samples, hidden)
        # The search sees few samples. The more there are, the longer all that follows takes.
        searching = budget.share(0.85 if samples.y.size <= _SEARCH_NUMBERS else 0.6)
        with Workers(executor) as workers:
            search = FitSearch(frame.family, workers, searching.share(0.9), searching, seed)
            estimate, held_out = _searched(search, samples, hidden)
        weights = len(estimate.net.weights)
        used = samples.at_most(max(_POLISH_ENTRIES // weights, 4 * weights) // len(frame.states))
        try:
            refining = budget.share(1 / 2)  # the nodes must still settle, and weights be rounded
            here = polished(used, estimate, refining)
            is_cut_short = search.timed_out or not refining.remaining()
            result = rounded(frame, here)
        except FloatingPointError:
            raise Undecided("the best fit overflows on the data; try another seed or tau") from None
        fit = result.fit if used is samples else followed(samples, result.fit.net, here.error)
        warnings = [*freedom(frame, here), *_misfits(samples, fit)]
    for name, reason in trajectories.ignored.items():
        warnings.append(f"The column {name!r:.40} {reason}, and was left out.")
    warnings += _undeclared_inputs(trajectories)
    warnings += [f"{lines}." for lines in trajectories.skipped if lines.hold_numbers]
    if hidden is not None and estimate.net.r < hidden:
        warnings.append(f"Only {estimate.net.r} of the {hidden} hidden units were needed.")
    if is_cut_short:
        warnings.append(f"The time limit of {budget.seconds:g} s cut the search short; raise it.")
    n = len(frame.states)
    paths = frame.centre[:n] + frame.scale[:n] * fit.nodes_for(fit.residual)
    misses = np.vstack(trajectories.values) - paths
    ends = np.cumsum(list(map(len, trajectories.times)))[:-1]
    with budget.overtime().enforced():
        model = tidied(frame.model(result.values, here.net))
    return Fitted(
        model=model,
        residual=rms(misses),
        residuals=dict(zip(frame.states, map(rms, misses.T), strict=True)),
        weights=weights,
        simple=result.simple,
        within=result.within,
        held_out=held_out,
        inputs=_between_samples(trajectories, held),
        warnings=tuple(warnings),
        data=trajectories,
        paths=tuple(np.split(paths, ends)),
        starts=tuple(np.flatnonzero(run == 0) for run in np.split(fit.samples.position, ends)),
    )


def _varies(runs: Sequence[Array]) -> NDArray[np.bool_]:
    """For each column, whether it changes within some trajectory."""
    return np.asarray(np.any([np.ptp(x, axis=0) for x in runs], axis=0))


def _between_samples(data: Trajectories, held: NDArray[np.bool_]) -> dict[str, str]:
    if not data.inputs:
        return {}
    kinds = np.where(_varies(data.input_values), np.where(held, "held", "smooth"), "constant")
    return dict(zip(data.inputs, kinds.tolist(), strict=True))


def _undeclared_inputs(data: Trajectories) -> list[str]:
    differs = np.ptp([x[0] for x in data.values], axis=0) > 0
    return [
        f"{name} changes only between trajectories. If it is an input, give --inputs {name}."
        for name, is_setting in zip(data.states, differs & ~_varies(data.values), strict=True)
        if is_setting
    ]


def _check_size(frame: Frame, samples: Samples, hidden: int | None) -> None:
    weights = frame.family.weight_count(hidden or 0)
    if weights > MAX_WEIGHTS:
        raise BadInput(f"this fit has {weights:,} weights, past the limit of {MAX_WEIGHTS:,}")
    if weights >= samples.equations:
        raise BadInput(
            f"the data give {samples.equations} numbers beyond the trajectories' starts, too few "
            f"for {weights} weights; give more samples{' or fewer hidden units' * bool(hidden)}"
        )


def _rates(tau: Any, n: int) -> tuple[Scalar, ...]:
    if isinstance(tau, str) and len(parts := split_commas(tau)) > 1:
        tau = parts
    rates = tuple(-row[j] for j, row in enumerate(read_linear_part(Reader(), n, tau, None)))
    if any(map(parameters, rates)):
        raise BadInput(
            f'tau must be a number, one for each state, "inf" or "each", not {tau!r:.40}'
        )
    return rates


def _searched(
    search: FitSearch, samples: Samples, hidden: int | None
) -> tuple[Estimate, dict[int, float]]:
    """The best minimum, and the held-out errors if the number of units was chosen."""
    numbers = max(_SEARCH_NUMBERS, 8 * search.family.weight_count(hidden or 16))
    some = samples.at_most(numbers // samples.y.shape[1])
    held_out: dict[int, float] = {}
    if hidden is None:
        choice, held_out = search.chosen(some)
        parent = choice and carried(choice, some)
        best = parent
        if parent is not None and not parent.is_exact:
            found = search.best(some, parent.net.r, parent, effort=0.3) or parent
            best = min(parent, found, key=lambda estimate: estimate.score)
    else:
        best = search.best(some, hidden)
    if best is None and search.timed_out:
        seconds = search.budget.seconds
        raise OutOfTime(f"the time limit of {seconds:g} s is too short for a first fit")
    if best is None:
        raise Undecided("every start overflowed; sample more densely, or try another tau")
    if best.error < _EXACT_ERROR:
        # Where the fit is exact, a unit too many would leave weights free.
        enough = max(_AS_GOOD * best.error, NEGLIGIBLE)
        best = search.smallest(some, best, lambda smaller: smaller.error < enough)
    return best, held_out


def _misfits(samples: Samples, fit: Linearisation) -> list[str]:
    warnings = []
    if (length := fit.samples.position.max() + 1) <= samples.position.max():
        warnings.append(
            "The model cannot follow the trajectories from start to end, so it was fitted, and "
            f"the residual measured, on pieces of {length} samples."
        )
    estimate = fit.estimate()
    if (miss := rms(samples.y - estimate.nodes)) > (_POOR_NOISE if estimate.is_noise else _POOR):
        warnings.append(
            f"The fit is poor: the residual is {miss:.0%} of the states' spread. "
            "Try more hidden units, and check that the columns hold the whole state."
        )
    return warnings
