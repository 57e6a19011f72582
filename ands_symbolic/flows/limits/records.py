"""The evidence of ``converges`` as JSON. checker/converges.py reads it."""

from __future__ import annotations

from ...exact.writing import text
from ...model.result import Json
from .claim import Fate, Limit
from .ellipsoids import Ellipsoid
from .rests import Rest, Sink


def written(fate: Fate) -> Json:
    """Each cut is 2·side, plus 1 for the upper half. A float stands for itself."""
    body: Json = {"limit": _limit(fate.limit)}
    if fate.lyapunov is not None:
        P, d, t = fate.lyapunov.P, fate.lyapunov.d, fate.lyapunov.t
        rows = [list(map(text, row)) for row in (d, t, *P)]
        body["lyapunov"] = {"P": rows[2:], "d": rows[0], "t": rows[1]}
    if fate.routes:
        body["pieces"] = [
            {
                "cuts": [2 * side + upper for side, upper in piece],
                "order": method.order,
                "degree": method.degree,
                "tolerance": method.tolerance,
                "padding": float(padding),
                "steps": steps,
            }
            for piece, method, padding, steps in sorted(fate.routes, key=lambda r: r.piece)
        ]
    return body


def _limit(limit: Limit) -> Json:
    if isinstance(limit, Rest):
        if limit.exact is not None:
            return {"kind": "exact", "point": list(map(text, limit.exact))}
        return {
            "kind": "box",
            "centre": limit.point.mid.tolist(),
            "radii": limit.point.rad.tolist(),
        }
    if isinstance(limit, Sink):
        return {"kind": "sink", "rate": limit.rate} | _ellipsoid(limit.trap)
    gate = limit.gate
    numbers = {"state": gate.j, "level": gate.level, "time": limit.time, "factor": limit.factor}
    return {"kind": "cycle"} | numbers | _ellipsoid(gate.trap)


def _ellipsoid(trap: Ellipsoid) -> Json:
    return {"centre": trap.centre.tolist(), "shape": trap.shape.tolist()}
