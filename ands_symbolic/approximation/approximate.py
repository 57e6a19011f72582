"""Theorem 3.6, made constructive: an A-NDS whose flow is proved to stay near a target's."""

from __future__ import annotations

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from gmpy2 import mpq

from ..exact.decide import sign
from ..exact.points import Box, number
from ..exact.real import Scalar
from ..exact.writing import brief, text
from ..fields.distance import RESTS_ON, Gap, rounded_up
from ..fields.expression import ExpressionField
from ..flows.trap import TrapPlan
from ..flows.tubes import MAX_STATES, TubePlan, end_times
from ..formats.disk import naming, read_text
from ..formats.equations import to_equations
from ..formats.files import load
from ..formats.matrices import to_json, written
from ..model.pair import Pair, as_representation
from ..model.representation import Representation
from ..model.result import InSymPy, Json, counted
from ..model.system import SmoothSystem
from ..model.verdict import Verdict
from ..numerics.arrays import arithmetic, float_below, hull
from ..numerics.subdivision import Supremum, supremum
from ..runtime.budget import Budget, Progress, current, long_call
from ..runtime.errors import BadInput, Undecided
from ..runtime.options import whole_number
from ..runtime.workers import Workers
from .distance import decimal
from .fit.ridges import ridge_units
from .region import Region, followed, planned, stated
from .request import read_box, read_error, read_time
from .symmetric import KeptGroup, seems_odd
from .synthesis import FITTING, ROOM_TO_CHECK, STRETCH, Synthesis

_ABOVE_ROUNDING = 1 + 1e-15
"""Outweighs two roundings to a double, so that the stated bound is at least the exact one."""
_BELOW_ROUNDING = 1 - 1e-9
"""A fit that just meets a goal computed in floats must also meet the exact one."""

_NO_EQUATIONS = (".json", ".npz", ".onnx")


@dataclass(frozen=True, eq=False)
class FlowProof:
    """The three parts of the proof: the flows are within gain·field_error of each other."""

    _region: Region
    """Neither flow leaves it."""
    _field_error: mpq
    """Bounds the fields' distance on the region."""
    _gain: mpq
    """Gronwall's constant."""
    _plan: TubePlan | TrapPlan

    region = InSymPy()
    field_error = InSymPy()
    gain = InSymPy()

    def to_json(self) -> Json:
        region, delta = written(self._region), text(self._field_error)
        return {"region": region, "field_error": delta, "gain": text(self._gain)}


@dataclass(frozen=True, kw_only=True, repr=False)
class Approximation(Verdict):
    """An A-NDS, and a proved bound on the distance of its flow from the target's on J×K.

    When the verdict is *unknown*, ``model`` and ``bound`` are the best that were reached, or None.
    """

    target: str
    _values: Mapping[str, Scalar]
    _box: Box
    _time: tuple[Scalar, Scalar]
    _error: Scalar
    model: Representation | None = None
    _bound: mpq | None = None
    proof: FlowProof | None = None
    is_odd: bool = False
    """Whether the model was made odd, exactly, as the target seems to be."""

    values = InSymPy()
    box = InSymPy()
    time = InSymPy()
    error = InSymPy()
    bound = InSymPy()

    def details(self) -> Json:
        return {
            "model": None if self.model is None else to_json(self.model),
            "bound": None if self._bound is None else text(self._bound),
            **(self.proof.to_json() if self.proof else {}),
        }

    def lines(self) -> list[str]:
        lines = []
        if self.proof is not None:
            region = " × ".join(f"[{decimal(a)}, {decimal(b)}]" for a, b in self.proof._region)
            lines = [
                f"Region that the trajectories do not leave: {region}",
                f"Distance of the fields there: at most {decimal(self.proof._field_error)}",
                f"Gronwall's constant: at most {decimal(self.proof._gain)}",
            ]
        if self.model is not None:
            lines += self.model.summary() + ["The model is odd, so it rests at 0."] * self.is_odd
        return lines

    def evidence(self) -> tuple[str, Json]:
        if self.proof is None:
            return super().evidence()
        plan = self.proof._plan
        return "bound", {
            "claim": "flows",
            "target": self.target,
            "values": {name: text(x) for name, x in self._values.items()},
            "box": written(self._box),
            "time": list(map(text, self._time)),
            "error": text(self._error),
            **self.details(),
            "plan": {
                "scales": list(map(str, plan.scales.tolist())),
                "margin": str(plan.margin),
                **_choices(plan),
            },
        }


def _choices(plan: TubePlan | TrapPlan) -> Json:
    if isinstance(plan, TubePlan):
        return {"width": str(plan.width), "slices": plan.slices}
    arrays = {"middle": plan.middle, "radii": plan.radii, "coefficients": plan.coefficients}
    trap = {key: list(map(str, x.tolist())) for key, x in arrays.items()}
    return {"trap": {"rate": str(plan.rate), **trap}}


@long_call
def approximate(
    target: Any,
    *,
    box: Any,
    time: Any,
    error: Any,
    values: Mapping[Any, Any] | None = None,
    tau: Any = 1,
    activation: str = "tanh",
    max_hidden: int = 300,
    keep_symmetries: bool = True,
    timeout: float | None = 120,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Approximation:
    """An A-NDS whose flow from any point of the box stays within ``error`` of the target's.

    ``target`` is an equation file, its text, or a model; ``values`` fixes its parameters. ``time``
    is J, as ``"-1:1"`` or a pair, or one time T for the interval between 0 and T. The result has
    rational weights, L = -I/tau and this ``activation``. With tanh or logistic units it is in B^n.
    With ``keep_symmetries``, an odd target gets an odd model if its trajectories' region holds 0.

    >>> found = approximate("x' = -x^3", box="-1:1", time=1, error="1e-2")
    >>> found.status, found.model.r <= 3, float(found.bound) <= 1e-2
    ('proved', True, True)
    """
    budget = Budget(timeout, progress)
    source, field = _read_target(target, values)
    if field.n > MAX_STATES:
        raise BadInput(f"the target has {field.n} states, and the limit is {MAX_STATES}")
    max_hidden = whole_number(max_hidden, "the most hidden units")
    template = Representation(
        [[0] * (field.n + 1)] * field.n, tau=tau, states=field.states, activation=activation
    )
    if template.parameters or not template.is_rational:
        raise BadInput("tau must be a rational number, or inf for no leak")
    asked = Approximation(
        status="unknown",
        reason="",
        target=source,
        _values={str(name): number(x, str(name)) for name, x in (values or {}).items()},
        _box=read_box(box, field.n),
        _time=read_time(time),
        _error=read_error(error),
    )
    try:
        with budget.enforced(), Workers(executor) as workers, arithmetic():
            return _search(asked, field, template, max_hidden, keep_symmetries, workers)
    except Undecided as obstacle:
        return replace(asked, reason=f"{obstacle}.")


def _read_target(target: Any, values: Mapping[Any, Any] | None) -> tuple[str, ExpressionField]:
    if isinstance(target, str | os.PathLike) and str(target).lower().endswith(_NO_EQUATIONS):
        target = load(target)
    if isinstance(target, Representation | Pair):
        target = str(as_representation(target))
    if isinstance(target, SmoothSystem):
        target = to_equations(target)
    if not isinstance(target, str | os.PathLike):
        raise BadInput(f"the target must be equations, their file or a model, not {target!r:.40}")
    is_text = isinstance(target, str) and "=" in target and not os.path.isfile(target)
    source = str(target) if is_text else read_text(target)
    with nullcontext() if is_text else naming(target):
        return source, ExpressionField.read(source, values)


def _search(
    asked: Approximation,
    field: ExpressionField,
    template: Representation,
    most: int,
    keep_symmetries: bool,
    workers: Workers,
) -> Approximation:
    start, times = hull(asked._box), end_times(asked._time)
    error = min(max(float_below(asked._error), 1e-90), 1e90)
    plan, reached = planned(field, start, times, error, workers)

    def prove(model: Representation, region: Box, aim: float) -> Supremum:
        gap = Gap.of(model, field)
        with current().share(1, progress=(FITTING, 1)).enforced():
            return supremum(gap, hull(region), aim, workers, stretch=STRETCH)

    region, gain = stated(field, reached)
    goal = min(error, plan.margin) / float(gain) * _BELOW_ROUNDING
    is_odd = keep_symmetries and seems_odd(field.floats, hull(region))
    asked = replace(asked, is_odd=is_odd)
    search = Synthesis(
        field.floats,
        hull(region),
        template,
        True,
        goal,
        most,
        lambda mu, aim: prove(mu, region, aim),
        partial(ridge_units, field.program),
        KeptGroup.odd(field.n) if is_odd else None,
    )
    model, field_error, obstacle = search.run(workers)
    try:
        for _ in range(3):
            if gain * field_error <= plan.margin:
                break
            # The model's flow may stray further than the region allowed for.
            plan = replace(plan, margin=2 * float(gain * field_error))
            region, gain = stated(field, followed(field, start, times, plan, workers))
            if not (found := prove(model, region, float(field_error))).bound < np.inf:
                raise Undecided(found.obstacle)
            field_error = rounded_up(ROOM_TO_CHECK * found.bound)
        if not gain * field_error <= plan.margin:
            raise Undecided("it may leave the region")
    except Undecided:
        reason = f"{obstacle}, and no bound was proved for the flow of the best fit."
        return replace(asked, reason=reason, model=model)
    product = gain * field_error
    bound = rounded_up(float(product) * _ABOVE_ROUNDING)
    if bound > plan.margin or sign(asked._error - product) >= 0 > sign(asked._error - bound):
        bound = product  # rounding up would spoil it
    proof = FlowProof(region, field_error, gain, plan)
    result = replace(asked, model=model, _bound=bound, proof=proof, rests_on=RESTS_ON)
    claim = f"with {counted(model.r, 'hidden unit')} the flows stay within {decimal(bound)}"
    if sign(asked._error - bound) < 0:
        reason = f"{brief(asked._error)} was not reached, as {obstacle}; {claim}."
        return replace(result, reason=reason)
    interval = ", ".join(map(brief, asked._time))
    return replace(
        result, status="proved", reason=f"{claim}, from all of the box, for t in [{interval}]."
    )
