"""A claim about every member of a set, or about every value of some letters.

``exists`` is decided as the denial of such a claim, so nothing here knows of it.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol, TypeAlias

from ..exact.real import Scalar, parameter
from ..exact.regions import Region, meet, outside
from ..exact.syntax import Node
from ..model.result import BALL_ARITHMETIC, Z3, counted
from ..runtime.budget import current, spend
from ..runtime.errors import OutOfTime, Undecided
from .findings import value_text
from .ranges import is_excluded
from .samples import at_values, is_empty, samples
from .scope import ClaimScope, TermValue
from .truth import Truth, every
from .values import Members

Body: TypeAlias = Callable[[ClaimScope], Truth]

_SYMBOLIC_SHARE = 1 / 2
"""Of the time, for the claim with letters, and then of the rest for z3. A search gets the rest."""
_MOST_REASONS = 3
"""With more members than this, the reason for each is left out."""


def conjunction(parts: Sequence[Body], scope: ClaimScope) -> Truth:
    """Each part has a share of the time, so a slow one cannot hide another that decides."""
    found: list[Truth] = []
    slow = {}
    for k, part in enumerate(parts):
        with current().share(1 / 2 if k + 1 < len(parts) else 1).enforced() as share:
            found.append(part(scope))
        if scope.estimates:  # a margin needs every part
            continue
        if found[k].fails is True:
            return every(found)
        if found[k].status == "unknown" and not share.remaining():
            slow[k] = scope
        if found[k].fails is not False:
            scope = replace(scope, given=meet([scope.given, outside(found[k].fails)]))
    for k, earlier in slow.items():
        if current().remaining() and (again := parts[k](earlier)).status != "unknown":
            found[k] = again
    return every(found)


@dataclass(frozen=True)
class Universal:
    """That ``body`` holds for every value of ``name``, as an ``UnlistedSet`` is handed it."""

    name: str
    body: Body
    scope: ClaimScope
    tree: Node
    """That of the body, to see what it asks. Under ``exists``, it starts with ``not``."""

    def at(self, value: Any) -> Truth:
        """The body at one member. If that fails, so does the whole, and this is its witness."""
        return _at({self.name: TermValue(value)}, self.body, self.scope, is_sample=True)

    def for_all(self, model: Any) -> Truth:
        """The body at every value of a model's parameters, named by ``scope.run.fresh``.

        It is proved for all, or refuted at a model with numbers, or unknown.
        """

        def at_weights(scope: ClaimScope) -> Truth:
            values = {x: scope.names[x].value for x in model.parameters}
            member = model.subs({x: y for x, y in values.items() if y != parameter(x)})
            return _at({self.name: TermValue(member, member.assumptions)}, self.body, scope)

        found = over_letters(model.parameters, at_weights, self.scope, meet(model.assumptions), 0)
        return self.at(found.witness[self.name]) if self.name in found.witness else found

    def margin(self, value: Any, estimates: Mapping[str, Callable[..., Any]]) -> float:
        """How near the body comes to failing there; below 0 if it seems to fail.

        ``estimates`` replace the ``ask`` of the questions of those names, and may use floats.
        """
        scope = replace(self.scope, estimates=estimates)
        return self.body(scope.binding({self.name: TermValue(value)}, is_sample=True)).margin


class UnlistedSet(Protocol):
    """A set that cannot be listed, and so decides for itself what holds for all its members."""

    def decide(self, claim: Universal) -> Truth: ...


def over_members(name: str, members: Members, body: Body, scope: ClaimScope) -> Truth:
    def at_member(member: Any, is_certain: bool, inner: ClaimScope) -> Truth:
        found = _at({name: TermValue(member)}, body, inner)
        return found if is_certain else replace(found, fails=False)

    listed = [(x, True) for x in members.certain] + [(x, False) for x in members.possible]
    found = conjunction([partial(at_member, *pair) for pair in listed], scope)
    if found.status == "proved" and not 0 < len(listed) <= _MOST_REASONS:
        reason = f"each of the {len(listed)} values of {name} was checked"
        found = replace(found, reason=reason if listed else f"there is no such {name}")
    return every([found, *[Truth.of(None, members.doubt)] * (not members.complete)])


def over_letters(
    names: Sequence[str], body: Body, scope: ClaimScope, assumed: Region, most: int
) -> Truth:
    """For all real values that satisfy ``assumed``. At ``most`` so many are tried blindly."""
    inner = scope.binding({name: TermValue(parameter(name)) for name in names})
    with current().share(_SYMBOLIC_SHARE).enforced():
        general = body(replace(inner, given=meet([scope.given, assumed])))
    general = replace(general, witness={})
    proved = replace(general, holds=True, fails=False)
    if general.holds is True:
        return proved
    undecided = meet([assumed, outside(general.holds)])
    doubts = {"": f"no proof was found for all {', '.join(names):.200}", "letters": general.reason}
    with contextlib.suppress(Undecided), current().share(_SYMBOLIC_SHARE).enforced():
        if general.holds is not False and is_empty(meet([scope.given, undecided]), scope.run):
            reason = f"the exact conditions on {', '.join(names):.200} leave no other case"
            return replace(proved, reason=reason, rests_on=(*general.rests_on, Z3))
    with contextlib.suppress(Undecided), current().share(_SYMBOLIC_SHARE).enforced():
        rest = scope.run.with_bounds(undecided)
        if general.holds is not False and is_excluded(rest, meet([scope.given, rest])):
            reason = f"balls decide it on each piece of the range of {', '.join(names):.200}"
            return replace(proved, reason=reason, rests_on=(*general.rests_on, BALL_ARITHMETIC))
    failing: list[Truth] = []
    tried = 0
    try:
        for values in samples(names, meet([assumed, general.fails]), undecided, scope.run, most):
            spend()
            found = _at_sample(values, body, scope, assumed)
            if found.fails is True:
                return found
            failing += [found] * (found.fails is not False)
            if found.holds is False and found.fails is False:
                doubts.setdefault("sample", found.reason)
            tried += 1
    except Undecided as error:
        doubts["time"] = (
            "its share of the time limit passed" if type(error) is OutOfTime else str(error)
        )
    searched = f"a search tried {counted(tried, 'value')} in vain" if tried else ""
    reason = "; ".join(filter(None, [*doubts.values(), searched]))
    partly = every(failing)
    return replace(partly, holds=False, reason=reason, witness={}, margin=0.0)


def _at_sample(
    values: Mapping[str, Scalar], body: Body, scope: ClaimScope, assumed: Region
) -> Truth:
    inside = at_values(assumed, values)
    if inside is None or inside is False:
        return Truth.of(True)
    found = _at({name: TermValue(x) for name, x in values.items()}, body, scope, is_sample=True)
    return replace(found, fails=meet([inside, found.fails]))


def _at(
    names: Mapping[str, TermValue], body: Body, scope: ClaimScope, *, is_sample: bool = False
) -> Truth:
    found = body(scope.binding(names, is_sample=is_sample))
    values = {name: x.value for name, x in names.items()}
    place = ", ".join(f"{name} = {value_text(x, scope.run.bounds)}" for name, x in values.items())
    witness = {**values, **found.witness} if found.fails is True else {}
    return replace(found, reason=f"at {place}, {found.reason}".rstrip(", "), witness=witness)
