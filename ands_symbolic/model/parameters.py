"""What models do with their parameters: fix them, restrict them, or refuse them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Protocol

from flint import arb

from ..exact.ambiguity import refuse
from ..exact.balls import precision, rising
from ..exact.conditions import Condition
from ..exact.decide import is_zero
from ..exact.functions import require, substitute
from ..exact.limits import FINE_BITS, MAX_HOPEFUL_BITS
from ..exact.reading import Reader
from ..exact.real import Scalar
from ..exact.spelling import Names
from ..exact.tokens import checked_name
from ..exact.vectors import Matrix, differences
from ..runtime.errors import BadInput, DependsOnParameters

_HASHED_PLACES = 40
"""Binary places of a value that its hash tells apart."""


class _Named(Protocol):
    @property
    def parameters(self) -> tuple[str, ...]: ...
    def doubts(self, names: Collection[str]) -> dict[str, str]: ...
    def taken_for_states(self, names: Collection[str]) -> dict[str, str]: ...


def declared_names(names: Any) -> frozenset[str]:
    """The argument ``parameters`` of a model."""
    if not isinstance(names, list | tuple | set | frozenset):
        raise BadInput('parameters must be a list of names, such as ["a", "A"]')
    return frozenset(checked_name(getattr(name, "name", name)) for name in names)


def refuse_doubtful_names(model: _Named, reader: Reader, reserved: Iterable[str] = ()) -> None:
    """Refuse a parameter that came through this reader, and that its author hardly meant.

    A SymPy symbol was made on purpose, so it is in doubt only where it may be meant as a state.
    ``reserved`` are the names that the states would have, were no parameter called so.
    """
    if not reader.typed and not reader.symbols:
        return
    own = set(model.parameters).difference(reader.declared)
    found = model.doubts(own & reader.typed) | model.taken_for_states(own & set(reader.symbols))
    for name in (own & reader.typed).intersection(reserved):
        found[name] = f"{name} is a state, which no entry may hold; rename it"
    for name, fault in sorted(found.items()):
        declaration = f'parameters=["{name}"] (in JSON, "parameters": ["{name}"])'
        refuse(BadInput(f"{fault}, or if it is a parameter, add {declaration}"), name)


def unused_names(stem: str, count: int, taken: Iterable[str]) -> list[str]:
    """h1, h2, ..., or else hh1, hh2, ..., so that none of them is taken."""
    names, taken = [f"{stem}{k}" for k in range(1, count + 1)], set(taken)
    return names if taken.isdisjoint(names) else unused_names(stem[0] + stem, count, taken)


def like_states(names: Iterable[str], states: Collection[str]) -> dict[str, str]:
    """The names that are other spellings of a state, each with its fix."""
    known = Names(states)
    return {
        name: f"{name} is not the state {state}; spell them alike"
        for name in names
        if (state := known.like(name))
    }


def same_values(xs: Iterable[Scalar], ys: Iterable[Scalar]) -> bool:
    """Whether two lists agree, for all values of their parameters. May be ``Undecided``."""
    try:
        return all(x == y or is_zero(x - y) for x, y in zip(xs, ys, strict=True))
    except DependsOnParameters:
        return False


def same_rows(left: Matrix, right: Matrix) -> bool:
    """``same_values`` for two matrices of one shape."""
    pairs = (pair for u, v in zip(left, right, strict=True) if u != v for pair in differences(u, v))
    return all(same_values([x], [y]) for x, y in pairs)


def value_hash(balls: Callable[[], Iterable[arb]]) -> int:
    """Leading digits of the sum of these balls, which are the same for all forms of the values."""
    for bits in rising(MAX_HOPEFUL_BITS, FINE_BITS):
        with precision(bits):
            # Euler's constant keeps simple values away from the jumps of floor.
            scaled = sum(balls(), arb(0)) * 2**_HASHED_PLACES + arb.const_euler()
            if (digits := scaled.floor().unique_fmpz()) is not None:
                return hash(int(digits))
    return 0


def parameter_values(
    reader: Reader, values: Mapping[Any, Any], names: Sequence[str]
) -> dict[str, Scalar]:
    """Values for some of these parameters, which may be given by name or as SymPy symbols."""
    given = {checked_name(str(k)): reader.scalar(v, f"the value of {k}") for k, v in values.items()}
    if len(given) < len(values):
        raise BadInput("one parameter is given two values; keep one of them")
    if unknown := sorted(set(given) - set(names)):
        known = f"the parameters are {', '.join(names):.200}" if names else "there are none"
        raise BadInput(f"there is no parameter {unknown[0]}; {known}")
    return given


def require_assumptions(
    assumptions: Iterable[Condition], values: Mapping[str, Scalar], domain: list[Condition]
) -> None:
    """Refuse values that break one of them. What they leave open joins ``domain``."""
    for c in assumptions:
        fault = f"these values break the condition {c}; choose others"
        require(substitute(c.value, values, domain), c.relation, fault, domain)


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
