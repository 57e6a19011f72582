"""One small use of every public call that computes, for tests of the habits that all share."""

import numpy as np

import ands_symbolic as ands
from ands_symbolic import Pair, Representation
from ands_symbolic.search import strategies

BISTABLE = Representation([[0, 2]])
REDUNDANT = Representation([["1/2", 1, 2, 3]], [[-1, 2], [1, -2]], tau=2)
ONE_UNIT = Representation([[5, 1, "1/3"]], [[-1, 2]])
WITH_PARAMETER = Representation([[5, 1, "w"]], [[-1, 2]])
RING = Representation([[0, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0]], tau=5)
CROSSING = Pair([[0, 0, 0, -1], [0, 1, 0, 0], [0, 1, 0, -2]], h=[1])
LIFTED = Pair.lift(ONE_UNIT)
TIMES = np.linspace(0, 3, 30)

USES = {
    "affine_maps": [(LIFTED.W, 1, 1)],
    "approximate": [("x' = -x + x^2/10", {"box": "-1/2:1/2", "time": 1, "error": "1/10"})],
    "canonical": [(REDUNDANT,)],
    "bifurcation_diagram": [(ands.bifurcations(Representation([["u", 2]]), "u=-1:1"),)],
    "bifurcations": [(Representation([["u", 2]]), "u=-1:1")],
    "check": [(ands.minimal(ONE_UNIT).certificate(),)],
    "compress": [(REDUNDANT, {"box": "-1:1", "error": "1/10"})],
    "counterexample": [(next(iter(ands.counterexample())).name,)],
    "crossing": [(CROSSING, "1/10,-1/20", {"digits": 4})],
    "cycle": [(RING, "0.1,0.2,0", {"digits": 4}), (BISTABLE, "1")],
    "decide": [
        ("count(equilibria(mu)) == 3", {"models": {"mu": BISTABLE}}),
        ("minimal(mu)", {"models": {"mu": WITH_PARAMETER}}),
    ],
    "equilibria": [(BISTABLE,)],
    "equivalent": [(REDUNDANT, REDUNDANT), (ONE_UNIT, BISTABLE), (WITH_PARAMETER, ONE_UNIT)],
    "falsify": [(lambda x: x < 1, strategies.rationals())],
    "flow": [(BISTABLE, "1/2", "1/3", {"jacobian": True})],
    "identify": [
        (ONE_UNIT, ["1/2"]),
        (BISTABLE, ["0"]),
        (ONE_UNIT, {"at": ["1"], "suggest": True}),
    ],
    "independent": [(["x", "-x"],), (["x", "a*x"], {"variables": "x"}), (["x", "x + 1"],)],
    "learn": [((TIMES, np.exp(-TIMES)[:, None]), {"hidden": 0})],
    "member": [(LIFTED,), (Pair([[0, 1, 1], [0, 1, 1]], [[1, 2]]),)],
    "minimal": [(ONE_UNIT,), (REDUNDANT,), (WITH_PARAMETER,)],
    "minimal_models": [(REDUNDANT,)],
    "reach": [
        (BISTABLE, "0.1:1", 1, {"avoid": "x1 > 2"}),
        (BISTABLE, "1", 1, {"end_in": "x1 < 1"}),
    ],
    "converges": [(BISTABLE, "1:2"), (BISTABLE,)],
    "nds": [(LIFTED,), (CROSSING,)],
    "orbit": [(REDUNDANT,)],
    "plot": [(BISTABLE,)],
    "reduce": [(REDUNDANT,), (WITH_PARAMETER,)],
    "symmetries": [(RING,), (Representation([[0, 2, 0], [0, 0, 0]]),)],
    "verify": [("prop-4.4",)],
    "within": [
        (ONE_UNIT, BISTABLE, {"box": "-1:1", "error": 10}),
        (ONE_UNIT, BISTABLE, {"box": "-1:1", "error": 1}),
    ],
}
"""For each call, lists of its arguments. A dict at the end holds the keywords."""


def results(name, **options):
    """What the call returns for each of its uses."""
    for *arguments, last in USES[name]:
        arguments, keywords = (arguments, last) if _is_keywords(last) else ([*arguments, last], {})
        yield getattr(ands, name)(*arguments, **keywords, **options)


def _is_keywords(last):
    return isinstance(last, dict) and "format" not in last
