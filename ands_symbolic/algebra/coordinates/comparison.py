"""A change between two normal forms, or the obstacle to one, in words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice

from ...exact.codes import codes
from ...exact.linear import identity
from ...exact.pacing import paced
from ...exact.real import ONE, ZERO, Scalar
from ...exact.vectors import negated
from ...exact.writing import brief
from ...model.change import Change
from ...model.display import affine
from ...model.representation import Representation
from ...model.result import Json
from .anchors import by_anchors, matched_by
from .answer import Obstacle, unit_name
from .form import FieldNormalForm
from .invariants import traces
from .rows import is_generically_zero
from .scale import Disagreement, Scale, may_be_positive, time_scale
from .search import Found, MatchingSearch

_MOST_STATES_FOR_ALL_TRACES = 12
"""Each trace past the first costs a product of matrices, and only makes a refutation plainer."""


def up_to_coordinates(
    mu: Representation,
    first: FieldNormalForm,
    second: FieldNormalForm,
    timed: bool,
    *,
    briefly: bool = False,
    near: Mapping[str, Scalar] | None = None,
) -> Found | Obstacle:
    """``first`` is the form of ``mu``. Unless ``timed``, s is 1. If ``briefly``, it may give up.

    ``near`` is as for ``time_scale``.
    """
    if first.r != second.r:
        return _unequal_counts(first, second)
    scale = time_scale(first, second, near) if timed else Scale(ONE)
    if isinstance(scale, Disagreement):
        return _unequal_totals(first, scale, None)
    if scale is not None:
        count = first.n if first.n <= _MOST_STATES_FOR_ALL_TRACES else 1
        for (total, x), (_, y) in islice(zip(traces(first), traces(second), strict=True), count):
            if not is_generically_zero(x * scale.s**total.degree - y):
                return _unequal_totals(first, Disagreement(total, x, y), scale)
        if found := by_anchors(first, second, scale.s):
            return found if isinstance(found, Found) else _exhausted(mu, found, scale)
    search = MatchingSearch(first, second, scale.s if scale else None, briefly=briefly)
    return search.extend({}) or _exhausted(mu, search, scale)


def up_to_time(
    mu: Representation, first: FieldNormalForm, second: FieldNormalForm
) -> Found | Obstacle:
    """For forms in the same states: whether the second is a positive multiple of the first."""
    if first.r != second.r:
        return _unequal_counts(first, second)
    s: Scalar | None = None
    source = ""
    for i, term, x, y in _coefficients(first, second):
        if s is not None and is_generically_zero(s * x - y):
            continue
        if (zeros := is_generically_zero(x) + is_generically_zero(y)) == 2:
            continue
        line = (
            f"In {mu.states[i]}', {_coefficient_name(term, mu, first):.300} is {brief(x)} in the "
            f"first model and {brief(y)} in the second."
        )
        if s is not None or zeros or not may_be_positive(y / x):
            reason = "no positive multiple of the first field is the second."
            return Obstacle("time", reason, (source, line) if source else (line,))
        s, source = y / x, line
    change = Change.of(identity(first.n), speed=ONE if s is None else s)
    if isinstance(pairs := matched_by(change, first, second), int):
        return Obstacle("time", "the units of the two models differ.")
    return Found(change, pairs)


def _coefficients(
    first: FieldNormalForm, second: FieldNormalForm
) -> Iterator[tuple[int, int | tuple[Scalar, ...], Scalar, Scalar]]:
    """The equation, the term, and its coefficient in each form, for the first form's terms.

    A term is a column of the ``affine_part``, or the row of a unit.
    """
    for i in range(first.n):
        ours, theirs = first.affine_part[1 + i], second.affine_part[1 + i]
        for j in (*range(1, first.n + 1), 0):
            yield i, j, ours[j], theirs[j]
    rows = codes([*map(tuple, first.a), *map(tuple, second.a)])
    weights = dict(zip(rows[first.r :], second.w, strict=True))
    for code, row, w in paced(zip(rows, first.a, first.w, strict=False), cost=10 * first.n):
        other = weights.get(code) or negated(tuple(weights.get(negated(code), (ZERO,) * first.n)))
        for i, (x, y) in enumerate(zip(w, other, strict=True)):
            yield i, tuple(row), x, y


def _coefficient_name(
    term: int | tuple[Scalar, ...], mu: Representation, form: FieldNormalForm
) -> str:
    if not isinstance(term, int):
        return f"the coefficient of {form.g.function}({affine(term, mu.states)})"
    return f"the coefficient of {mu.states[term - 1]}" if term else "the constant term"


def _notation(form: FieldNormalForm) -> str:
    """What the letters in a refutation stand for."""
    units = f" + Σ w_j {form.g.function}(a_j·x + c_j)" if form.r else ""
    return f"Here each field is reduced, and written L x + b{units}."


def _unequal_counts(first: FieldNormalForm, second: FieldNormalForm) -> Obstacle:
    return Obstacle(
        "units",
        f"the number of units is {first.r:,} in the first model and {second.r:,} in the second.",
        ("That is after reduction, and counts the visible units that have weights.",),
    )


def _unequal_totals(form: FieldNormalForm, found: Disagreement, scale: Scale | None) -> Obstacle:
    total, x, y = found
    reason = f"{total} is {brief(x)} in the first model and {brief(y)} in the second."
    if scale is None:
        lines = ["A change of coordinates and time keeps its sign."]
    elif scale.total is None:
        lines = ["A change of coordinates keeps it."]
    else:
        lines = [*_forced(scale), f"That would make it {brief(x * scale.s**total.degree)}."]
    proof = _scale(scale) | {"total": total.to_json()}
    return Obstacle("total", reason, (*lines, _notation(form)), proof.copy)


def _exhausted(mu: Representation, search: MatchingSearch, scale: Scale | None) -> Obstacle:
    attempt, lines = search.attempt, _forced(scale)
    if attempt.is_dissimilar:
        reason = "no change carries the affine part L x + b of the first model to the second's."
        return Obstacle(
            "similarity", reason, (*lines, _notation(search.first)), partial(_scale, scale)
        )
    if mismatch := attempt.colouring.mismatch:
        invariant, unit, value, (ours, theirs) = mismatch
        name = unit_name(mu, search.first.named(unit))
        reason = f"the units differ in their {invariant}, which a change keeps"
        reason += " but for the time scale." if lines and invariant.degree else "."
        value_text = ("±" * invariant.is_odd + brief(value)).replace("±-", "±")
        lines = [
            f"It is {value_text} for {name} of the first model. A match needs {ours:,} such "
            f"unit{'s' * (ours != 1)} in the second, which has {theirs or 'none'}.",
            *lines,
            _notation(search.first),
        ]
    elif not search.first.r:
        reason = "no change carries the first affine field to the second."
    elif attempt.tree == [{"end": "colours"}]:
        reason = "the units are coupled differently: no matching of them keeps their invariants."
    else:
        reason = "no matching of the units comes from a change."
        linear = sum(node.get("end") == "linear" for node in attempt.tree)
        colours = sum(node.get("end") == "colours" for node in attempt.tree)
        lines.append(
            f"Every matching falls under a case that fails: {colours:,} by the units' invariants, "
            f"and {linear:,} by the equations for P and q."
        )
    return Obstacle("matchings", reason, tuple(lines), partial(_tree, scale, search))


def _tree(scale: Scale | None, search: MatchingSearch) -> Json:
    return _scale(scale) | search.evidence()


def _forced(scale: Scale | None) -> list[str]:
    if scale is None or scale.total is None:
        return []
    return [f"The time scale can only be s = {brief(scale.s)}, by {scale.total}."]


def _scale(scale: Scale | None) -> Json:
    return {"scale": scale and scale.to_json()}
