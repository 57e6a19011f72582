"""What models do with their parameters: fix them, restrict them, or refuse them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..exact.conditions import Condition
from ..exact.decide import is_zero
from ..exact.functions import require
from ..exact.reading import Reader
from ..exact.real import Scalar
from ..exact.syntax import checked_name
from ..runtime.errors import BadInput, DependsOnParameters


def same_values(xs: Iterable[Scalar], ys: Iterable[Scalar]) -> bool:
    """Whether two lists agree, for all values of their parameters. May be ``Undecided``."""
    try:
        return all(x == y or is_zero(x - y) for x, y in zip(xs, ys, strict=True))
    except DependsOnParameters:
        return False


def parameter_values(
    reader: Reader, values: Mapping[Any, Any], names: Sequence[str]
) -> dict[str, Scalar]:
    """Values for some of these parameters, which may be given by name or as SymPy symbols."""
    given = {checked_name(str(k)): reader.scalar(v, f"the value of {k}") for k, v in values.items()}
    if unknown := sorted(set(given) - set(names)):
        known = f"the parameters are {', '.join(names):.200}" if names else "there are none"
        raise BadInput(f"there is no parameter {unknown[0]}; {known}")
    return given


def open_conditions(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """The conditions that depend on parameters, once each. A false one is refused."""
    kept: list[Condition] = []
    for c in dict.fromkeys(conditions):
        require(c.value, c.relation, f"the condition {c} never holds; remove it", kept)
    strict = {x for c in kept if c.relation == ">" for x in (c.value, -c.value)}
    return tuple(c for c in kept if c.relation != "!=" or c.value not in strict)


def refuse_parameters(names: Sequence[str], purpose: str) -> None:
    if names:
        raise BadInput(
            f"{purpose} needs a value for each parameter ({', '.join(names):.200}); give them "
            f'with --set {names[0]}=1/2, or in Python with .subs({{"{names[0]}": "1/2"}})'
        )
