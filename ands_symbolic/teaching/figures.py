"""Figures 1, 5, 7 and 8 of the thesis, drawn again from the examples' weights.

The crossings and the cycle that they mark are proved as the figure is made.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from matplotlib.figure import Figure

from ..pictures import style, thesis
from ..runtime.errors import BadInput
from ..runtime.turn import exclusive


@dataclass(frozen=True)
class ThesisFigure:
    title: str
    caption: str
    size: tuple[float, float]
    draw: Callable[[Figure], None]


FIGURES = {
    1: ThesisFigure(
        "Figure 1. A visible trajectory that crosses itself",
        "Example 1, with the hidden unit always started at 1. From p the network follows the "
        "target, but from q its visible trajectory crosses itself, which no dynamical system does.",
        (12, 6.2),
        thesis.self_intersection,
    ),
    5: ThesisFigure(
        "Figure 5. Two trajectories meet at an angle",
        "Example 2, with the weight w₁₃ = 1 that its equations use. Starting again at q, with the "
        "hidden unit set back to 1, leaves the trajectory from p at a nonzero angle.",
        (8, 7.6),
        thesis.nonzero_angle,
    ),
    7: ThesisFigure(
        "Figure 7. Which trajectories identify the A-NDS",
        "Example 11. A trajectory along an axis or a diagonal spans too little to identify the "
        "A-NDS; any other does.",
        (8, 7.6),
        thesis.rays,
    ),
    8: ThesisFigure(
        "Figure 8. Two trajectories near a limit cycle",
        "Example 12. Both trajectories wind towards a periodic orbit, which is proved to exist "
        "and to be stable.",
        (9, 7.6),
        thesis.limit_cycle,
    ),
}


@exclusive()
def figure(number: int, *, title: bool = True) -> Figure:
    """Figure 1, 5, 7 or 8 of the thesis. It is a matplotlib figure.

    >>> figure(5).get_suptitle()
    'Figure 5. Two trajectories meet at an angle'
    """
    if number not in FIGURES:
        raise BadInput(f"Figures 1, 5, 7 and 8 can be drawn, not {number!r:.20}")
    chosen = FIGURES[number]
    picture = style.canvas(*chosen.size, chosen.title if title else None)
    chosen.draw(picture)
    style.legend(picture)
    return picture
