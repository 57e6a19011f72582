"""Files and arrays, joined into one set of trajectories."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...exact.tensors import plain_array
from ...model.representation import numbered
from ...runtime.budget import spend
from ...runtime.errors import BadInput
from ..disk import naming, read_text
from .csv_file import from_csv
from .data import Trajectories, check_samples, forward, listed, state_names
from .rows import fewest_samples

_LEAST_EVIDENCE = 5
"""Over fewer intervals, a state may stay put or rise by 1 by chance."""


def read_trajectories(
    data: Any,
    *,
    states: Sequence[str] | str | None = None,
    time: str | None = None,
    inputs: Sequence[str] | str | None = None,
) -> Trajectories:
    """Read a path, a pair ``(t, x)`` with one row of x a time, or a list of either.

    In a file, ``states`` picks the columns and ``time`` names the time column. For arrays,
    ``states`` names the columns. Files are matched by column name. ``inputs`` names the columns
    that are no states but drive them; in an array they are the last.

    >>> read_trajectories(([0, 1, 3], [[1, 0], [0.5, 0.2], [0.1, 0.3]]), states="u,v")
    <1 trajectories of u, v: 3 samples>
    """
    if isinstance(data, Trajectories):
        return data
    names, driving = _names(states), _names(inputs)
    if len(set(driving)) < len(driving):
        raise BadInput(f"an input is named twice in {listed(driving)}; name each once")
    sources = [data] if _is_path(data) or _is_pair(data) else data
    if not isinstance(sources, list | tuple) or not sources:
        raise BadInput("give the data as a CSV file, a pair (t, x) of arrays, or a list of either")
    texts = _texts(sources)
    parts: list[Trajectories] = []
    units: dict[str, str] = {}
    samples = 0
    for k, source in enumerate(sources):
        spend()
        with naming(source if k in texts else f"trajectory {k + 1}"):
            if k in texts:
                part = from_csv(texts.pop(k), os.fspath(source), names, time, driving)
            else:
                part = _from_arrays(source, names, driving)
            parts.append(_aligned(part, parts[0].states, units) if parts else part)
        units |= part.units
        check_samples(samples := samples + part.samples)
    whole = Trajectories(
        parts[0].states,
        tuple(t for part in parts for t in part.times),
        tuple(x for part in parts for x in part.values),
        time_columns=tuple(dict.fromkeys(name for part in parts for name in part.time_columns)),
        units=units,
        ignored={name: reason for part in parts for name, reason in part.ignored.items()},
        skipped=tuple(lines for part in parts for lines in part.skipped),
    )
    whole = _with_inputs(whole, len(driving)) if driving else whole
    return _without_idle_columns(whole) if not names and all(map(_is_path, sources)) else whole


def _names(given: Sequence[str] | str | None) -> list[str]:
    return re.split(r"\s*,\s*", given.strip()) if isinstance(given, str) else list(given or ())


def _with_inputs(data: Trajectories, count: int) -> Trajectories:
    """The last columns become the inputs."""
    return replace(
        data,
        states=data.states[:-count],
        values=tuple(x[:, :-count] for x in data.values),
        inputs=data.states[-count:],
        input_values=tuple(x[:, -count:] for x in data.values),
    )


def _texts(sources: Sequence[Any]) -> dict[int, str]:
    """The text of each file, by its place. Too many rows are refused before any is parsed."""
    texts, samples = {}, 0
    for k, source in enumerate(sources):
        if _is_path(source):
            texts[k] = read_text(source)
            check_samples(samples := samples + fewest_samples(texts[k]))
    return texts


def _without_idle_columns(data: Trajectories) -> Trajectories:
    """A table also holds settings and row numbers, which would spoil the fit as states."""
    steps = np.vstack([np.diff(x, axis=0) for x in data.values])
    constant = np.ptp(np.vstack(data.values), axis=0) == 0
    idle = constant | (steps == 1).all(axis=0)
    if len(steps) < _LEAST_EVIDENCE or idle.all():
        return data
    reasons = {
        data.states[j]: "never changes" if constant[j] else "only counts the rows"
        for j in np.flatnonzero(idle)
    }
    return replace(
        data,
        states=tuple(name for name in data.states if name not in reasons),
        values=tuple(x[:, ~idle] for x in data.values),
        ignored=data.ignored | reasons,
    )


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _is_pair(data: Any) -> bool:
    """Whether the first of two items is a list of times, and not itself a pair."""
    if not isinstance(data, list | tuple) or len(data) != 2 or _is_path(data[0]):
        return False
    return hasattr(data[0], "__len__") and not any(hasattr(t, "__iter__") for t in _first(data[0]))


def _first(items: Any) -> list[Any]:
    return (items.tolist() if hasattr(items, "tolist") else list(items))[:1]


def _from_arrays(pair: Any, states: Sequence[str], inputs: Sequence[str]) -> Trajectories:
    try:
        given = [np.ma.asarray(plain_array(part, "an array")) for part in pair]
        if any(part.dtype.kind in "cMm" for part in given):  # complex, dates, durations
            raise TypeError
        t, x = (np.ma.filled(part.astype(float), np.nan) for part in given)
    except (TypeError, ValueError):
        raise BadInput(
            "give a pair (t, x): the times as plain numbers, and a row of real states for each"
        ) from None
    x = x[:, None] if x.ndim == 1 else x
    if t.ndim != 1 or x.ndim != 2 or len(x) != len(t):
        raise BadInput(
            f"t has shape {t.shape} and x has shape {x.shape}; x needs one row for each time "
            "(transpose solve_ivp's y), and several trajectories go in a list of pairs (t, x)"
        )
    if len(gaps := np.flatnonzero(~np.isfinite(np.column_stack([t, x])).all(axis=1))):
        raise BadInput(f"index {gaps[0]} has a missing or infinite value; delete that sample")
    if inputs and x.shape[1] <= len(inputs):
        raise BadInput("x needs a column for each state, and after those one for each input")
    names = state_names([*(states or numbered("x", x.shape[1] - len(inputs))), *inputs])
    if len(names) != x.shape[1]:
        named = "states and inputs" if inputs else "states"
        raise BadInput(f"x has {x.shape[1]} columns, but {len(names)} {named} are named")
    order = forward(t, "index", np.arange(len(t)))
    return Trajectories(names, (t[order],), (x[order],))


def _aligned(part: Trajectories, states: tuple[str, ...], units: dict[str, str]) -> Trajectories:
    """A later part, with its columns in the order of the earlier parts' ``states``."""
    if set(part.states) != set(states):
        raise BadInput(
            f"has the states {listed(part.states)}, but the first has {listed(states)}; "
            "use the same names throughout"
        )
    for name, unit in part.units.items():
        if units.get(name, unit) != unit:
            raise BadInput(
                f"{name or 'the time'} is in {unit!r:.20}, but an earlier file has it in "
                f"{units[name]!r:.20}; convert one of them"
            )
    order = [part.states.index(name) for name in states]
    return replace(part, states=states, values=tuple(x[:, order] for x in part.values))
