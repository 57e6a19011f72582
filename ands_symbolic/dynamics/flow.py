"""The flow of a model, to any number of digits, each of them proved."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, TypeAlias, TypedDict, Unpack, overload

from ..exact.pacing import paced
from ..exact.points import number
from ..exact.reading import listed
from ..exact.real import Scalar
from ..flows.digits import MAX_WORKING_BITS, DigitSolver, Options, StateBalls
from ..flows.driven import DrivenProblem
from ..flows.driven_box import DrivenBoxSolver
from ..flows.point import PointSolver
from ..flows.problem import Problem
from ..flows.solver import Solver
from ..model.pair import Pair
from ..model.representation import Representation
from ..model.system import SmoothSystem
from ..runtime.budget import Budget, Progress, current, long_call
from ..runtime.errors import BadInput, OutOfTime
from ..runtime.options import whole_number
from ..runtime.workers import one_blas_thread
from .flow_results import AnySolver, Flow, Flows, flow_at, flow_of

MAX_FLOW_DIGITS = 20_000
MAX_PIECES = 100_000
MAX_STARTS = 100_000

_STARTS_AT_ONCE = 512
"""Progress is reported after so many, and the time limit loses no more than these."""

_Model: TypeAlias = Representation | Pair | SmoothSystem


class Keywords(TypedDict, total=False):
    """Those of ``flow`` that mean the same for one start and for many."""

    inputs: Mapping[str, Any] | None
    readouts: Mapping[str, Any] | None
    digits: int
    jacobian: bool
    timeout: float | None
    progress: Progress | None
    pieces: int
    executor: Executor | None
    order: int | None
    bits: int | None


@overload
def flow(model: _Model, start: Any, time: Any, **keywords: Unpack[Keywords]) -> Flow: ...
@overload
def flow(model: _Model, *, starts: Any, time: Any, **keywords: Unpack[Keywords]) -> Flows: ...
@long_call
def flow(
    model: _Model,
    start: Any = None,
    time: Any = None,
    *,
    starts: Any = None,
    inputs: Mapping[str, Any] | None = None,
    readouts: Mapping[str, Any] | None = None,
    digits: int = 15,
    jacobian: bool = False,
    timeout: float | None = 600,
    progress: Progress | None = None,
    pieces: int = 32,
    executor: Executor | None = None,
    order: int | None = None,
    bits: int | None = None,
) -> Flow | Flows:
    """The state at ``time``, of either sign, of the solution that is at ``start`` at time 0.

    From a point, each radius is at most 10^-digits·max(1, |mid|): the working precision rises until
    it is. From a box, such as ``"0:1/10,1"``, ``[(0, "1/10"), 1]`` or the ``enclosures`` of another
    flow, the enclosures hold every solution; the box is cut into at most ``pieces`` parts to keep
    them tight, on all cores or on ``executor``.
    A pair starts at (x, h(x)), unless ``start`` has all m coordinates. ``jacobian``
    adds d state / d start.

    ``starts``, in place of ``start``, takes a list of points, or an array with one in each row.
    They are stepped together, and the result has a ``Flow`` for each.

    ``inputs`` drives parameters, each by a number, a formula in t, a ``Schedule``, an
    ``UnknownConstant`` or an ``UnknownSignal``. ``readouts`` adds outputs, as ``{"z": "x + y"}``.

    ``order`` and ``bits`` fix the Taylor order and the precision. The enclosures are then still
    right, but may miss ``digits``. After ``timeout`` seconds, ``Undecided`` is raised.

    >>> result = flow(Representation([[0, 2]]), ["1/2"], 1, digits=30)
    >>> result.enclosures[0].to_json(30)["mid"]
    '1.00265664183714084623204032514'
    >>> float(result.at(-1).state[0])
    0.19789373471212504
    >>> [float(x.state[0]) for x in flow(Representation([[0, 2]]), starts=["1/2", 0], time=1)]
    [1.0026566418371408, 0.0]
    """
    budget = Budget(timeout, progress)
    options = Options(
        digits=whole_number(digits, "digits", 1, MAX_FLOW_DIGITS),
        jacobian=jacobian,
        timeout=timeout,
        order=None if order is None else whole_number(order, "order", 2, MAX_WORKING_BITS // 2),
        bits=None if bits is None else whole_number(bits, "bits", 8, MAX_WORKING_BITS),
        pieces=whole_number(pieces, "pieces", 1, MAX_PIECES),
    )
    if time is None or (start is None) == (starts is None):
        raise BadInput("give a time, and either a start or starts=[...]")

    def solver_from(start: Any) -> AnySolver:
        if not (inputs or readouts or isinstance(model, SmoothSystem)):
            return Solver(Problem.read(model, start), options, executor=executor)
        if (problem := DrivenProblem.read(model, start, inputs, readouts)).is_box:
            return DrivenBoxSolver(problem, options, executor)
        return PointSolver(problem, options)

    with budget.enforced():
        if starts is None:
            return flow_at(_solver(start, solver_from), number(time, "the time"))
        return _from_each(_solvers(starts, solver_from), number(time, "the time"))


def _solver(start: Any, solver_from: Callable[[Any], AnySolver]) -> AnySolver:
    try:
        return solver_from(start)
    except BadInput as error:
        if getattr(start, "ndim", 1) != 2 or not str(error).startswith("the start"):
            raise
        raise BadInput(
            f"{error}. Each row was read as an interval; for a point in each row, pass starts="
        ) from None


def _solvers(starts: Any, solver_from: Callable[[Any], AnySolver]) -> list[Solver | PointSolver]:
    if hasattr(starts, "columns"):
        raise BadInput("give the starts as an array, with the states in order: table[names].values")
    points = listed(starts, "starts", "a list of points")
    if not 1 <= len(points) <= MAX_STARTS:
        raise BadInput(f"give from 1 to {MAX_STARTS:,} starts, not {len(points):,}")
    solvers: list[Solver | PointSolver] = []
    for k, start in enumerate(paced(points, 100), 1):
        try:
            first = solvers[0] if solvers else solver_from(start)
            if isinstance(first, DrivenBoxSolver):
                raise BadInput("many starts must be points, and their inputs known; give no range")
            solvers.append(first.restarted(start))
        except BadInput as error:
            raise BadInput(str(error).replace("the start", f"start {k}", 1)) from None
    if len({len(solver.problem.sides) for solver in solvers}) > 1:
        raise BadInput("give the hidden units in all of the starts, or in none")
    return solvers


def _from_each(solvers: Sequence[Solver | PointSolver], time: Scalar) -> Flows:
    """When the time limit passes, the starts that are not done are unknown."""
    answers: dict[int, Flow | str] = {}
    late = ""
    try:
        with one_blas_thread():
            for first in range(0, len(solvers), _STARTS_AT_ONCE):
                group = solvers[first : first + _STARTS_AT_ONCE]
                for k, found in DigitSolver.together(group, time):
                    answers[first + k] = (
                        flow_of(group[k], time, found)
                        if isinstance(found, StateBalls)
                        else str(found)
                    )
                    current().report(len(answers) / len(solvers))
    except OutOfTime as error:
        late = f"{error}; allow more time, or ask for fewer starts or digits"
    return Flows(time, tuple(answers.get(k, late) for k in range(len(solvers))))
