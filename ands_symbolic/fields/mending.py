"""How far a checker goes beyond the cuts that a certificate lists.

Those were chosen with the rounding of one machine and the bounds of one release. Elsewhere the
boxes come out a little different, so a box that is not settled is *mended*: it is cut further, as
the search would. Each part is still proved, and the limit only keeps a rejection quick.
"""

_FACTOR, _MORE = 8, 1000


def most_boxes(listed: int) -> int:
    """That may be cut, for a certificate that lists this many."""
    return _FACTOR * listed + _MORE
