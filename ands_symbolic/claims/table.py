"""Every name that a claim may call. A new question is one more row; see ``QuestionRow``."""

from __future__ import annotations

from operator import attrgetter
from typing import Any

from ..algebra.group import Symmetry
from ..model.change import Change
from ..model.pair import as_representation
from .networks import Networks
from .questions import algebra, coordinates, dynamics, numbers
from .questions.dynamics import public
from .values import (
    AFFINE,
    ANY_SET,
    BIFURCATION,
    CHANGE,
    CLAIM,
    CROSSING,
    CYCLE,
    EQUILIBRIUM,
    LETTER,
    MODEL,
    NUMBERS,
    SYMMETRY,
    TEXT,
    VARIED,
    WHOLE,
    Between,
    QuestionRow,
    set_of,
)

Q = QuestionRow
ONE_MODEL = {"model": MODEL}
_EQUILIBRIA = set_of(EQUILIBRIUM)
_BIFURCATIONS = set_of(BIFURCATION)
_FAMILY = {"model": MODEL, "letter": VARIED, "range": NUMBERS, "box?": NUMBERS}
_OBSERVED = {"model": MODEL, "starts*": NUMBERS}
_CYCLE = {"model": MODEL, "start": NUMBERS, "section?": TEXT, "period?": NUMBERS}
_CROSSING = {"pair": MODEL, "start": NUMBERS, "other?": NUMBERS}
_PARTS = {"P?": NUMBERS, "q?": NUMBERS, "s?": NUMBERS}
_minimal, _identify = public("minimal"), public("identify", "starts")
_cycle, _flow = public("cycle", "start"), public("flow", "start", "time")


def _is(adjective: str) -> str:
    return f"{{0}} is {adjective}|{{0}} is not {adjective}"


def _of_equilibria(name: str, test: Any) -> list[QuestionRow]:
    """A property of one equilibrium, and those of a set that have it."""
    return [
        Q(name, {"equilibrium": EQUILIBRIUM}, CLAIM, test),
        Q(name, {"equilibria": _EQUILIBRIA}, _EQUILIBRIA, dynamics.those(test)),
    ]


def _of_kind(kind: str) -> list[QuestionRow]:
    """Whether a bifurcation is of a kind, and those of a set that are."""

    def test(bifurcation: Any) -> bool:
        return bool(bifurcation.kind == kind)

    return [
        Q(kind, {"bifurcation": BIFURCATION}, CLAIM, test),
        Q(kind, {"bifurcations": _BIFURCATIONS}, _BIFURCATIONS, dynamics.those(test)),
    ]


# fmt: off
QUESTIONS: list[QuestionRow] = [
    # Exact algebra
    Q("equivalent", {"model": MODEL, "other": MODEL, "up_to?": TEXT}, CLAIM, public("equivalent"),
      "{0} gives the same A-NDS as {1}|{0} gives another A-NDS than {1}", symbolic=True),
    Q("minimal", ONE_MODEL, CLAIM, _minimal, _is("minimal"), symbolic=True),
    Q("irreducible", ONE_MODEL, CLAIM, _minimal, "{0} is irreducible|{0} is reducible",
      symbolic=True),
    Q("member", ONE_MODEL, CLAIM, public("member"), _is("in M_r^n"), symbolic=True),
    Q("nds", ONE_MODEL, CLAIM, public("nds"),
      "{0} produces a dynamical system|{0} produces no dynamical system", symbolic=True),
    Q("independent", {"functions*": AFFINE, "activation?": TEXT}, CLAIM, algebra.independent,
      "1 and tanh of ({0}) are independent|1 and tanh of ({0}) are dependent", symbolic=True),
    Q("identify", _OBSERVED, CLAIM, _identify,
      "observing {0} from {1} determines its A-NDS|observing {0} from {1} leaves its A-NDS open"),
    Q("identify_weights", _OBSERVED, CLAIM, _identify,
      "observing {0} from {1} determines W|observing {0} from {1} leaves W open",
      read=attrgetter("weights_determined")),
    Q("dim_V", _OBSERVED, NUMBERS, _identify, "dim V of {0} from {1}",
      read=lambda found: Between(found.lower, found.upper)),
    Q("affine_maps", ONE_MODEL, set_of(NUMBERS), algebra.affine_maps,
      "the maps A that put the W of {0} in M_r^n", read=algebra.all_maps),
    # Models
    Q("network", {"Wv": NUMBERS, "A?": NUMBERS, "tau?": NUMBERS}, MODEL, algebra.network,
      symbolic=True),
    Q("networks", {"n": WHOLE, "r": WHOLE}, set_of(MODEL), Networks),
    Q("reduce", ONE_MODEL, MODEL, algebra.reduction, read=attrgetter("model"), symbolic=True),
    Q("field", {"model": MODEL, "x": NUMBERS}, NUMBERS, algebra.field,
      "the field of {0} at {1}", symbolic=True),
    Q("hidden", {"model": MODEL, "x": NUMBERS}, NUMBERS, algebra.hidden,
      "the hidden state of {0} at {1}", symbolic=True),
    Q("full_matrix", ONE_MODEL, NUMBERS, algebra.full_matrix, "the full matrix of {0}",
      symbolic=True),
    Q("Wv", ONE_MODEL, NUMBERS, lambda model: as_representation(model).rows, symbolic=True),
    Q("A", ONE_MODEL, NUMBERS, lambda model: as_representation(model).a, symbolic=True),
    Q("visible_units", ONE_MODEL, NUMBERS, attrgetter("n"), "n({0})", symbolic=True),
    Q("hidden_units", ONE_MODEL, NUMBERS, algebra.hidden_units, "r({0})", symbolic=True),
    # Symmetries
    Q("orbit", ONE_MODEL, set_of(MODEL), algebra.orbit, read=algebra.models_of, symbolic=True),
    Q("minimal_models", ONE_MODEL, set_of(MODEL), algebra.minimal_models,
      "the minimal models of {0}", read=algebra.models_of, symbolic=True),
    Q("group", {"r": WHOLE}, set_of(SYMMETRY), algebra.group, "G{0}"),
    Q("identity", {}, SYMMETRY, lambda: Symmetry.identity(0), "id"),
    Q("theta", {"unit": WHOLE}, SYMMETRY, algebra.theta, "θ{0}"),
    Q("sigma", {"unit": WHOLE, "other": WHOLE}, SYMMETRY, algebra.sigma, "σ({0} {1})"),
    Q("compose", {"symmetries*": SYMMETRY}, SYMMETRY, algebra.compose, "{0}", between="∘"),
    Q("apply", {"symmetry": SYMMETRY, "model": MODEL}, MODEL, algebra.apply, "{0} applied to {1}",
      symbolic=True),
    # Changes of coordinates and time
    Q("change", _PARTS | {"n?": WHOLE}, CHANGE, coordinates.change, symbolic=True),
    Q("transformed", ONE_MODEL | _PARTS, MODEL, coordinates.transformed, symbolic=True),
    Q("apply", {"change": CHANGE, "model": MODEL}, MODEL, coordinates.apply, "{0} applied to {1}",
      symbolic=True),
    Q("compose", {"changes*": CHANGE}, CHANGE, coordinates.compose, "{0}", between="∘",
      symbolic=True),
    Q("inverse", {"change": CHANGE}, CHANGE, Change.inverse, symbolic=True),
    Q("image", {"change": CHANGE, "x": NUMBERS}, NUMBERS, coordinates.image,
      "the image under {0} of {1}", symbolic=True),
    Q("symmetries", ONE_MODEL, set_of(CHANGE), public("symmetries"),
      read=coordinates.all_symmetries),
    # Dynamics
    Q("flow", {"model": MODEL, "start": NUMBERS, "time": NUMBERS}, NUMBERS, _flow,
      "the state of {0} from {1} at time {2}", read=attrgetter("enclosures"), digits=True),
    Q("equilibria", {"model": MODEL, "box?": NUMBERS}, _EQUILIBRIA, public("equilibria"),
      read=dynamics.all_equilibria, digits=True),
    *_of_equilibria("stable", dynamics.is_stable),
    *_of_equilibria("unstable", dynamics.is_unstable),
    *_of_equilibria("saddle", dynamics.is_saddle),
    *_of_equilibria("source", dynamics.is_source),
    *_of_equilibria("hyperbolic", attrgetter("hyperbolic")),
    Q("point", {"equilibrium": EQUILIBRIUM}, NUMBERS, dynamics.place),
    Q("unstable_directions", {"equilibrium": EQUILIBRIUM}, NUMBERS, dynamics.unstable_directions),
    Q("bifurcations", _FAMILY, _BIFURCATIONS, dynamics.bifurcations,
      "the set of bifurcations of {0} for {1} in the range {2}",
      read=dynamics.all_bifurcations, digits=True),
    *(row for kind in ("fold", "hopf", "pitchfork", "transcritical") for row in _of_kind(kind)),
    Q("parameter", {"bifurcation": BIFURCATION}, NUMBERS, attrgetter("parameter")),
    Q("point", {"bifurcation": BIFURCATION}, NUMBERS, dynamics.place),
    Q("cycles", _CYCLE, set_of(CYCLE), _cycle, read=dynamics.some_cycles, digits=True),
    Q("cycle", _CYCLE, CYCLE, _cycle, read=dynamics.only_if_found, digits=True),
    Q("stable", {"cycle": CYCLE}, CLAIM, attrgetter("stable"), _is("attracting")),
    Q("period", {"cycle": CYCLE}, NUMBERS, dynamics.least_period, "the least period of {0}"),
    Q("point", {"cycle": CYCLE}, NUMBERS, dynamics.place),
    Q("crossing", _CROSSING, CROSSING, public("crossing", "start"),
      "the place where the visible trajectory of {0} from {1} crosses itself",
      read=dynamics.only_if_found, digits=True),
    Q("restart", {"pair": MODEL, "start": NUMBERS, "time": NUMBERS}, CROSSING,
      public("crossing", "start", "restart"),
      "the place where the visible trajectory of {0} from {1} crosses the one that starts afresh "
      "from its state at time {2}", read=dynamics.only_if_found, digits=True),
    Q("point", {"crossing": CROSSING}, NUMBERS, dynamics.place),
    Q("times", {"crossing": CROSSING}, NUMBERS, attrgetter("times")),
    Q("angle", {"crossing": CROSSING}, NUMBERS, attrgetter("angle")),
    Q("converges", {"model": MODEL, "box?": NUMBERS}, CLAIM, dynamics.converges),
    Q("attracts", {"cycle": CYCLE, "starts*": NUMBERS}, CLAIM, dynamics.attracts,
      "every trajectory from {1} tends to {0}|some trajectory from {1} does not tend to {0}"),
    Q("reach", {"model": MODEL, "box": NUMBERS, "time": NUMBERS, "avoid?": TEXT, "end_in?": TEXT},
      CLAIM, dynamics.reach),
    Q("within", {"model": MODEL, "other": MODEL, "box": NUMBERS, "error": NUMBERS, "up_to?": TEXT},
      CLAIM, public("within", "box", "error"), "on {2}, the fields of {0} and {1} are within {3}"),
    # Numbers
    Q("count", {"set": ANY_SET}, NUMBERS, numbers.count, symbolic=True),
    Q("finite", {"set": ANY_SET}, CLAIM, numbers.is_finite, "{0} is finite|{0} is infinite"),
    Q("abs", {"x": NUMBERS}, NUMBERS, numbers.norm, symbolic=True, on_balls=numbers.ball_norm),
    Q("rank", {"matrix": NUMBERS}, NUMBERS, numbers.rank),
    Q("derivative", {"formula": NUMBERS, "letter": LETTER, "order?": WHOLE}, NUMBERS,
      numbers.derivative, "d/d{1} ({0})", symbolic=True),
    Q("value", {"formula": NUMBERS, "letter": LETTER, "at": NUMBERS}, NUMBERS, numbers.value_at,
      "({0})[{1} := {2}]", symbolic=True),
    Q("limit", {"formula": NUMBERS, "letter": LETTER}, NUMBERS, numbers.limit,
      "the limit, as {1} tends to infinity, of {0}", symbolic=True),
]
# fmt: on
