"""Whether a proof is the plain data that its annotations say. Python does not check them.

Otherwise a subclass, or a value outside a ``Literal``, could show one claim and check another.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from functools import cache
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from .claims import Instance
from .kinds import is_trusted
from .terms import Malformed

_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def require_shape(value: Any, annotation: Any, place: str) -> None:
    """Raise ``Malformed`` unless the value, and all that it holds, is exactly as annotated.

    >>> require_shape(("a", 2), tuple[str, ...], "uses")
    Traceback (most recent call last):
    ands_symbolic.logic.terms.Malformed: uses must be of type str, not 2
    """
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        if not any(type(value) is type(choice) and value == choice for choice in arguments):
            raise Malformed(f"{place} must be one of {', '.join(arguments)}, not {value!r:.40}")
    elif origin in (Union, UnionType):
        kinds = [kind for kind in arguments if isinstance(value, get_origin(kind) or kind)]
        require_shape(value, (kinds or arguments)[0], place)
    elif origin is tuple:
        if type(value) not in (tuple, list):
            raise Malformed(f"{place} must be a tuple, not {value!r:.40}")
        kinds = [arguments[0]] * len(value) if ... in arguments else list(arguments)
        if len(kinds) != len(value):
            raise Malformed(f"{place} must have {len(kinds)} entries")
        for entry, kind in zip(value, kinds, strict=True):
            require_shape(entry, kind, place)
    elif origin is Mapping and isinstance(value, Mapping):
        require_shape(list(value.items()), tuple[tuple[arguments], ...], place)  # type: ignore[valid-type]
    elif annotation is Instance and is_trusted(type(value)):
        require_shape(value, type(value), place)
    elif annotation is Instance:
        raise Malformed(f"{type(value).__name__} is not a kind of claim that the kernel knows")
    elif type(value) is not annotation:
        raise Malformed(f"{place} must be of type {annotation.__name__}, not {value!r:.40}")
    elif dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            name = f"{type(value).__name__}.{field.name}"
            require_shape(getattr(value, field.name), _hints(annotation)[field.name], name)
