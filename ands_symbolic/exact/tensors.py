"""Other libraries' tensors and variables as NumPy arrays, without importing those libraries."""

from __future__ import annotations

from typing import Any

from ..runtime.errors import BadInput


def plain_array(value: Any, place: str) -> Any:
    """A tensor as an array of the same values, and an array of no dimensions as its entry.

    Anything else, such as a list or a SymPy matrix, stays as it is.
    """
    library = type(value).__module__.partition(".")[0]
    if library in ("builtins", "sympy"):
        return value
    if _is_sparse(value):
        raise BadInput(f"{place} is sparse; make it dense first, as with .to_dense() or .toarray()")
    if getattr(value, "is_meta", False):
        raise BadInput(
            f"{place} is a meta tensor, which has a shape but no values; load the weights first"
        )
    try:
        if hasattr(value, "detach"):
            value = value.detach().cpu()
            # NumPy has no bfloat16, and doubles hold every shorter float exactly.
            value = (value.double() if value.is_floating_point() else value).numpy()
        elif hasattr(value, "__array__") and library != "numpy":
            import numpy as np

            value = np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:
        raise BadInput(f"{place} cannot be read as an array of numbers: {error!s:.200}") from None
    return value[()] if getattr(value, "ndim", None) == 0 else value


def _is_sparse(value: Any) -> bool:
    """PyTorch says so in a tensor's layout, and other libraries in the name of its module."""
    is_tensor = hasattr(value, "detach")
    origin = getattr(value, "layout", "") if is_tensor else type(value).__module__
    return "sparse" in str(origin) or getattr(value, "is_sparse", False) is True
