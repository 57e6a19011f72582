"""A long vector that stores only its entries other than 0.

It stands for the tuple of all its entries, and does whatever that does, with the same result. So
code that does not know of it is right, and only as slow as it is on the tuple. The operations of
``exact.vectors`` do know, and take time in proportion to what is stored.
"""

from __future__ import annotations

import functools
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from gmpy2 import mpq

if TYPE_CHECKING:
    _Tuple = tuple[Any, ...]
else:
    _Tuple = object  # C code would see a subclass of tuple as empty, without an error

_ZERO = mpq(0)


@functools.total_ordering
class Sparse(_Tuple):
    """``values``, none of which is 0, at the rising ``places``. See ``vectors.sparse_row``.

    >>> v = Sparse(5, (1, 3), (7, 9))
    >>> v == (0, 7, 0, 9, 0), v[3], v[2:].places
    (True, 9, (1,))
    """

    __slots__ = ("length", "places", "values")

    if TYPE_CHECKING:

        def __new__(cls, length: int, places: tuple[int, ...], values: tuple[Any, ...]) -> Any: ...

    def __init__(self, length: int, places: tuple[int, ...], values: tuple[Any, ...]) -> None:
        self.length, self.places, self.values = length, places, values

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.length, self.places, self.values)

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Any]:
        entries = [_ZERO] * self.length
        for j, x in zip(self.places, self.values, strict=True):
            entries[j] = x
        return iter(entries)

    def __getitem__(self, index: Any) -> Any:
        at = range(self.length)[index]
        if isinstance(at, int):
            k = bisect_left(self.places, at)
            return self.values[k] if k < len(self.places) and self.places[k] == at else _ZERO
        if at.step != 1:
            return tuple(self)[index]
        kept = slice(bisect_left(self.places, at.start), bisect_left(self.places, at.stop))
        return Sparse(len(at), tuple([j - at.start for j in self.places[kept]]), self.values[kept])

    def count(self, value: Any) -> int:
        return self.values.count(value) + (self.length - len(self.values) if value == _ZERO else 0)

    def index(self, *arguments: Any) -> int:
        return tuple(self).index(*arguments)

    def __repr__(self) -> str:
        return repr(tuple(self))

    def __hash__(self) -> int:
        """That of the tuple, which takes all entries. ``vectors.as_key`` gives a quick one."""
        return hash(tuple(self))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Sparse):
            same_places = self.length == other.length and self.places == other.places
            return same_places and self.values == other.values
        return tuple(self) == other if isinstance(other, tuple) else NotImplemented

    def __lt__(self, other: Any) -> bool:
        if not isinstance(other, Sparse) or self.length != other.length:
            return tuple(self) < (tuple(other) if isinstance(other, Sparse) else other)
        ours, theirs = (dict(zip(v.places, v.values, strict=True)) for v in (self, other))
        for j in sorted(ours | theirs):
            if (x := ours.get(j, _ZERO)) != (y := theirs.get(j, _ZERO)):
                return bool(x < y)
        return False

    def __add__(self, other: Any) -> Any:
        return tuple(self) + other

    def __radd__(self, other: Any) -> Any:
        # Python asks here even for ``list += v``, which the list must get to do itself.
        return other + tuple(self) if isinstance(other, tuple) else NotImplemented

    def __mul__(self, times: Any) -> Any:
        return tuple(self) * times

    __rmul__ = __mul__


Sequence.register(Sparse)
