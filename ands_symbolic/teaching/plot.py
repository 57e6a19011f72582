"""Phase portraits. The equilibria in them are proved; the curves are drawn in floating point."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ..exact import points
from ..exact.functions import require
from ..exact.reading import listed
from ..exact.real import Scalar
from ..exact.tokens import split_commas
from ..exact.vectors import Vector
from ..fields.numeric import float_matrix, to_float
from ..formats.pictures import save_figure as save_figure
from ..model.pair import Pair, as_system
from ..model.representation import Representation
from ..model.system import SmoothSystem
from ..pictures.portrait import portrait
from ..pictures.scene import Scene
from ..pictures.states import chosen_states
from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import BadInput

MOST_STARTS = 1_000
_MOST_AXES = 3


@long_call
def plot(
    model: Representation | Pair | SmoothSystem,
    starts: Any = None,
    *,
    box: Any = None,
    time: Any = None,
    states: str | Sequence[str] | None = None,
    nullclines: bool | None = None,
    equilibria: bool = True,
    basins: bool = False,
    title: str | None = None,
    tube: Any = None,
    inputs: Mapping[Any, Any] | None = None,
    timeout: float | None = 60,
    progress: Progress | None = None,
) -> Figure:
    """The phase portrait of a model or a pair, as a matplotlib figure that pyplot does not hold.

    ``starts`` is a list of points, followed for ``time`` (backward if negative). ``states`` names
    the one to three states to show, by default the first three. Nullclines need all the states to
    be shown, and are drawn by default in the plane.

    With ``basins``, the starts in the plane whose limit is proved within half of the time are
    shaded, and the rest is blank.

    With ``tube``, a box of starts, it draws instead where all their trajectories are proved to be
    until ``time``, under ``inputs`` as in ``flow``.

    >>> from ands_symbolic import Representation
    >>> figure = plot(Representation([[0, 2, 0], [0, 0, 2]]), ["1,1/2"], box="-3:3")
    >>> figure.axes[0].get_xlabel(), figure.axes[0].get_xlim() == (-3, 3)
    ('x₁', True)
    """
    budget = Budget(timeout, progress)
    if tube is not None:
        from ..flows.driven import DrivenProblem  # only a tube needs the integrators
        from ..pictures.tube import tube_picture

        if time is None or basins or not (starts is box is nullclines is None):
            raise BadInput(
                "a tube needs a time, and takes no other starts, box, nullclines or basins"
            )
        problem, end = DrivenProblem.read(model, tube, inputs), _read_time(time)
        with budget.enforced():
            return tube_picture(problem, end, _read_states(states, problem.model.states), title)
    if inputs:
        raise BadInput("only a tube is drawn under inputs; give its box of starts")
    model = model if isinstance(model, Pair) else as_system(model)
    model.require_numbers("a picture")
    shown = _read_states(states, model.states)
    if nullclines and len(shown) < model.n:
        raise BadInput("nullclines cannot be drawn in a projection; show all the states")
    if basins and (isinstance(model, Pair) or not len(shown) == model.n == 2):
        raise BadInput("basins are drawn for a system with two states, both of them shown")
    bounds = None if box is None else points.box(box, model.n)
    if bounds is not None and not (np.ptp(float_matrix(bounds), axis=1) > 0).all():
        raise BadInput("the box of a picture needs some width in every state, as in -1:1")
    span = None if time is None else to_float(_read_time(time))
    with budget.enforced(), np.errstate(all="ignore"):  # a field may be undefined in places
        scene = Scene.of(model, _read_starts(starts, model.n), bounds, span, equilibria)
        return portrait(scene, shown, nullclines, title, basins)


def _read_time(time: Any) -> Scalar:
    require(end := points.number(time, "the time"), "!=", "the time must not be 0")
    return end


def _read_states(states: str | Sequence[str] | None, names: tuple[str, ...]) -> list[int]:
    return chosen_states(names[:_MOST_AXES] if states is None else states, names, _MOST_AXES)


def _read_starts(starts: Any, n: int) -> list[Vector] | None:
    """A list of points, or one point by itself."""
    if starts is None:
        return None
    given = (
        listed(starts, "starts", "a list")
        if hasattr(starts, "__len__") and not isinstance(starts, str)
        else [starts]
    )
    is_number = [len(split_commas(x)) == 1 if isinstance(x, str) else not np.ndim(x) for x in given]
    if n > 1 and given and all(is_number):
        given = [starts]
    if len(given) > MOST_STARTS:
        raise BadInput(f"a picture takes at most {MOST_STARTS:,} starts")
    return [points.point(x, n, f"start {k}") for k, x in enumerate(given, 1)]
