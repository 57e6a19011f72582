"""What every kind of checker returns or raises, and how it reads a certificate's fields."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Claim:
    """What a certificate was found to prove, in a sentence, and the results that this trusts."""

    statement: str
    rests_on: tuple[str, ...] = ()


class Rejected(Exception):
    """The certificate does not prove the answer that it states."""


def field(data: Any, key: str, kind: type[T]) -> T:
    """``data[key]``, which must be of exactly this JSON type."""
    value = data.get(key) if isinstance(data, dict) else None
    if not isinstance(value, kind) or type(value) is not kind:
        raise Rejected(f'"{key}" is missing, or is not of type {kind.__name__}')
    return value


def confirm(fact: bool, otherwise: str) -> None:
    if not fact:
        raise Rejected(otherwise)
