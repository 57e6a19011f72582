"""Side conditions on parameters, such as ``a != 0`` or ``tau > 0``."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, TypeAlias

from .decide import sign
from .real import UNIT, Real, Scalar, parts
from .writing import text

Relation: TypeAlias = Literal["==", "!=", ">", ">="]
_SIGNS = {"==": (0,), "!=": (-1, 1), ">": (1,), ">=": (0, 1)}
_MIRRORED = {"==": "==", "!=": "!=", ">": "<", ">=": "<="}


@dataclass(frozen=True)
class Condition:
    """``value relation 0``.

    >>> from ands_symbolic.exact.real import parameter
    >>> print(Condition(1 - parameter("a"), ">"))
    a < 1
    """

    value: Scalar
    relation: Relation

    def __post_init__(self) -> None:
        if self.relation not in _SIGNS:
            raise ValueError(f"a condition is one of {', '.join(_SIGNS)}, not {self.relation!r}")

    def holds(self) -> bool:
        """Whether it is true, or ``Undecided``."""
        return sign(self.value) in _SIGNS[self.relation]

    def is_among(self, known: Collection[Condition]) -> bool:
        """Whether it is one of these, or a weaker form of a strict inequality among them."""
        return self in known or (self.relation != "==" and Condition(self.value, ">") in known)

    def negated(self) -> Condition:
        match self.relation:
            case "==":
                return Condition(self.value, "!=")
            case "!=":
                return Condition(self.value, "==")
            case ">":
                return Condition(-self.value, ">=")
            case ">=":
                return Condition(-self.value, ">")

    def sides(self) -> tuple[Scalar, str, Scalar]:
        """Left side, sign and right side, as a mathematician would arrange them."""
        num, den = parts(self.value)
        if not isinstance(self.value, Real) or den != UNIT:
            return self.value, self.relation, self.value * 0
        lead = min((m for m in num if m), key=lambda m: (not any(a.parameters for a, _ in m), m))
        left = Real({lead: num[lead]}, UNIT)
        right = left - self.value
        relation = self.relation if num[lead] > 0 else _MIRRORED[self.relation]
        return left / num[lead], relation, right / num[lead]

    def __str__(self) -> str:
        left, relation, right = self.sides()
        return f"{text(left)} {'=' if relation == '==' else relation} {text(right)}"
