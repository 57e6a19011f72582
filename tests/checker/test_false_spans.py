"""False claims of ``identify`` and ``nds``, each of which gets past all guards but one."""

import re

import mpmath
import pytest
from oracles.damage import edited, nudged
from oracles.identify import CURVED, EXAMPLE_12, HIDDEN_ZERO, TWINS

from ands_symbolic import Pair, Representation, check, identify, nds
from ands_symbolic.checker import identify as identify_checker
from ands_symbolic.formats.matrices import to_json

PLANE = Representation([[0, 0, 0], [0, 0, 0]])
LINE = identify(EXAMPLE_12, ["1,-1,1"], suggest=True).certificate()
CURVE = identify(Representation([[1, 0, 1], [1, 1, 0]], tau="inf"), ["0,atanh(1/2)"]).certificate()
IDEAL = nds(CURVED).certificate()
ON_THE_CURVE, OFF_THE_CURVE = CURVE["observations"][0], {"at": [1, 1]}
NO_TWIN = {"twin": None}


def undetermined(model, observations, upper, **evidence):
    """That dim V is at most ``upper``, and so too small."""
    return {
        "format": 1,
        "kind": "identify",
        "verdict": "refuted",
        "model": to_json(model),
        "observations": observations,
        "lower": 1,
        "upper": upper,
        "minor": {"bits": 64, "rows": [[0, 0]], "columns": [0]},
        "lumpings": [],
        "complement": [],
        "repeats": [],
    } | evidence


def at(*points):
    return [{"at": list(x)} for x in points]


def moving(weights, start, lumping, **options):
    """The lumping would keep V below its full dimension, but the flow breaks it."""
    model = Representation(weights, **options)
    return undetermined(model, [{"from": start}], model.n, lumpings=[lumping], repeats=[])


FULL, REPEATED = at((0, 0), (1, 0), (0, 1)), at((1, 0), (1, 0), (0, 1), (0, 0))
TWICE = [1, -1, 0, 0]
STILL = [[0, 0, 0, 0]] * 3
FALSE_SPANS = [
    # Each of the three points is the only one that one of these vectors is not orthogonal to.
    *(
        undetermined(PLANE, FULL, 2, complement=[c])
        for c in (["tanh(1)", -1, -1], [0, 1, 0], [0, 0, 1])
    ),
    undetermined(PLANE, at((0, 0), (1, 0)), 1, complement=[[0, 1, 0], [0, 0, 1]]),
    undetermined(PLANE, at((0, 0), (1, 0)), 1, complement=[[0, 0, 1], [0, 1, 0]]),
    undetermined(PLANE, [{"from": [0, 1]}], 1, lumpings=[[0, 1]])
    | {"complement": [[0, 1, 0], ["tanh(1)", 0, -1]]},
    undetermined(PLANE, FULL, 2, complement=[[0, 0, HIDDEN_ZERO]]),
    undetermined(PLANE, at((0, 0), (1, 1)), 1, complement=[[0, 1, -1], [0, 1, -1]]),
    undetermined(PLANE, at((0, 1), (0, 0)), 1, complement=[[0, 1, 0], [0, 1, 0]]),
    undetermined(PLANE, REPEATED, 2, repeats=[TWICE, TWICE]),
    undetermined(PLANE, REPEATED, 2, repeats=[TWICE, [0, 0, 1, -1]]),
    undetermined(PLANE, REPEATED, 2, repeats=[[0, 1, 0, -1], TWICE]),
    undetermined(PLANE, FULL, 2, repeats=[[1, 0, 0]]),
    moving([[0, 1, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]], [1, 1, 0], [1, 1, 0], tau="inf"),
    *(
        # At the start x3 is at rest, but one class alone then moves it.
        moving([[0] * 4, [0] * 4, [f"-tanh({k})", *row]], [1, 2, 0], [1, 2, 0]) | {"upper": 3}
        for k, row in ((1, [1, 0, 0]), (2, [0, 1, 0]))
    ),
    edited(LINE, {"lower": 3}),
    edited(LINE, {"suggestion.minor.rows": lambda x: x[:3], "suggestion.minor.columns": [0, 1, 2]}),
    edited(LINE, {"twin.activation": "logistic"}),
    edited(CURVE, NO_TWIN | {"observations": [ON_THE_CURVE, OFF_THE_CURVE]}),
    edited(CURVE, NO_TWIN | {"observations": [OFF_THE_CURVE, ON_THE_CURVE]})
    | {"lower": 1, "minor": {"bits": 64, "rows": [[0, 0]], "columns": [0]}},
    edited(CURVE, NO_TWIN | {"complement": lambda x: x * 2, "ideals": lambda x: x * 2})
    | {"lower": 1, "upper": 1, "minor": {"bits": 64, "rows": [[0, 0]], "columns": [0]}},
    *(
        undetermined(PLANE, at((0, 0), (1, 0)), 1, complement=c, ideals=[])
        for c in ([[0, 1, 0], [0, 0, 1]], [[0, 0, 1], [0, 1, 0]])
    ),
    # Order -1 would be the last of the orders that were computed, at a point that has none.
    undetermined(PLANE, FULL, 3, verdict="proved", lower=3)
    | {"minor": {"bits": 64, "rows": [[0, 0], [1, 0], [1, -1]], "columns": [0, 1, -1]}},
]


@pytest.mark.parametrize("certificate", FALSE_SPANS)
def test_a_false_span_is_rejected(certificate):
    assert check(certificate).status == "refuted"


def test_those_forgeries_start_from_valid_certificates():
    honest = [
        LINE,
        CURVE,
        undetermined(PLANE, at((0, 0), (1, 0)), 2, complement=[[0, 0, 1]]),
        undetermined(PLANE, REPEATED[:3], 2, repeats=[TWICE[:3]]),
        moving(STILL, [1, 2, 0], [1, 2, 0]),
    ]
    for certificate in honest:
        assert "do not determine" in check(certificate).claim
    full = check(identify(PLANE, at=["0,0", "1,0", "0,1"]).certificate()).claim
    assert "(at (0, 0); at (1, 0); at (0, 1)) determine" in full


def test_a_twin_differs_in_nothing_but_its_first_row():
    mu = Representation([[0] * 4] * 2, [[1, 2, 3]], L=[[-1, 1], [0, -2]])
    certificate = identify(mu, at=["0,0"]).certificate()
    assert check(certificate).status == "proved"
    for false in nudged(certificate, "twin.L", "twin.A", "twin.Wv"):
        assert check(false).status == "refuted"


def test_without_lemma_4_3_a_refutation_must_show_what_more_points_give():
    certificate = undetermined(Representation([[0, 0]], activation="atan"), at([0]), 1)
    assert check(certificate).status == "refuted"
    assert check(edited(certificate, {"model.activation": "tanh"})).rests_on[-1] == "Lemma 4.3"


def produces(pair, **evidence):
    plain = {"format": 1, "kind": "nds", "verdict": "proved", "model": to_json(pair), "solved": []}
    return plain | (evidence or {"deviations": []})


def twins(h):
    return produces(Pair(TWINS, h=[h, h]), deviations=[[1, 1]])


def solving(assumption):
    """It is in the family if and only if a = 0."""
    pair = Pair([[0, 0, 1], ["a", 0, 2]], [[0, 2]], assume=assumption)
    return produces(pair) | {"solved": ["a"]}


FALSE_SYSTEMS = [
    produces(Pair([[0, 0, 1], [0, 0, 2]], [[0, 2]], tau=[1, 2])),
    *(
        produces(Pair(rows, h=["x1^2"]), deviations=[[1]])
        for rows in ([[0, 0, 0, 1], [0] * 4, [0] * 4], [[0] * 4, [0, 0, 0, 1], [0] * 4])
    ),
    solving("a*b = 0"),
    solving("a^2 = a"),
    solving("a = 2*tanh(a)"),
    # An ideal that the flow keeps, and that holds G, but whose zeros the graph is not among.
    edited(IDEAL, {"model.A.1.0": "1"}),
    edited(IDEAL, {"ideal.generators": [[["1", 0, 0]]]}),
    edited(IDEAL, {"ideal.variables": lambda x: x[:1], "ideal.generators": [[["1", 1]]]}),
    *(twins(h) for h in ("sqrt(x1)", "sqrt(x1^2) + log(1 + x1^2)", "log(1 + x1^2) + sqrt(x1^2)")),
    *(
        produces(Pair([[0] * 4] * 3, h=h), ideal={"variables": [], "generators": []})
        for h in (["sqrt(x1^2)", "x1"], ["x1", "sqrt(x1^2)"])
    ),
]


@pytest.mark.parametrize("certificate", FALSE_SYSTEMS)
def test_a_false_dynamical_system_is_rejected(certificate):
    assert check(certificate).status == "refuted"


def test_the_claim_of_a_dynamical_system_states_its_assumptions():
    assert check(solving("a = 0")).claim.endswith("for all a with a = 0")
    assert check(twins("log(1 + x1^2)")).rests_on[-1].startswith("z3")


def fails(pair, x, derivative):
    stated = {"mid": str(derivative), "rad": "1e-9"}
    witness = {"order": 1, "component": 1, "point": [x], "values": {}, "derivative": stated}
    return produces(pair, verdict="refuted", witness=witness, bits=64)


@pytest.mark.parametrize(
    ("g", "f"), [("tanh", mpmath.tanh), ("logistic", mpmath.sigmoid), ("atan", mpmath.atan)]
)
@pytest.mark.parametrize("x", [-1, 2])
def test_the_derivative_of_a_witness_is_the_true_one(g, f, x):
    """u1' = -u1 + g(u2) and u2' = -u2, from (x, x³). So G = g(u1³) - g(u2)."""
    rate = mpmath.diff(f, x**3) * (3 * x**2 * (f(x**3) - x) + x**3)
    pair = Pair([[0, 0, 1], [0, 0, 0]], h=["x1^3"], activation=g)
    assert check(fails(pair, x, rate)).status == "proved"
    assert check(fails(pair, x, rate + 1e-8)).status == "refuted"


def test_a_representation_cannot_fail():
    assert check(fails(PLANE, 1, 1)).status == "refuted"


def test_each_normal_of_the_cofactors_is_orthogonal_to_each_class():
    cofactors = {"normals": [[1, 0, 0, 0], [0, 0, 0, 1]], "matrix": [[1, 0]], "shares": [[1]]}
    true = moving(STILL, [1, 2, 0], [1, 2, 0]) | {"cofactors": cofactors | {"scale": "1"}}
    assert check(true).status == "proved"
    for place in ("0.1", "0.2", "1.1", "1.2"):
        assert "to the classes" in check(edited(true, {f"cofactors.normals.{place}": 1})).reason


def test_residues_are_refused_where_their_sums_could_overflow(monkeypatch):
    assert "must be between" in check(edited(LINE, {"minor.prime": 2**31 - 1})).reason
    assert "no number" in check(edited(LINE, {"minor.N": "0"})).reason
    monkeypatch.setattr(identify_checker, "MAX_WIDTH", 7)
    assert "unsuitable" in check(LINE).reason


def test_a_span_says_what_it_rests_on():
    assert re.search("6.1.*Hermite.*lumping lemma", str(check(LINE).rests_on))
    assert "ideal lemma" in str(check(CURVE).rests_on)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("g", "names"), [("tanh", []), ("atan", ["x1", "#1", "#2"])])
def test_an_ideal_needs_each_variable_that_its_derivatives_have(g, names, order):
    """Two hidden units stay equal, and their difference drives the visible one."""
    rows = [[0, 0, "1/2", "-1/2"], ["1/5", "1/3", 0, 0], ["1/5", "1/3", 0, 0]]
    names = [*(f"{g}({u})" for u in ("#1", "#2", "x1")), *names][::order]

    def ideal(names):
        differences = [(f"{g}(#1)", f"{g}(#2)"), ("#1", "#2")]
        generators = [
            [[c, *(int(name == u) for name in names)] for c, u in zip((1, -1), two, strict=True)]
            for two in differences
            if two[0] in names
        ]
        return {"variables": names, "generators": generators}

    true = produces(Pair(rows, h=[0, 0], tau="inf", activation=g), ideal=ideal(names))
    assert check(true).status == "proved"
    for place in ("1.0", "2.1"):
        assert check(edited(true, {f"model.W.{place}": "2/7"})).status == "refuted"
    fewer = ideal([name for name in names if "x1" not in name])
    assert check(edited(true, {"model.W.1.1": "2/3", "ideal": fewer})).status == "refuted"


def test_a_witness_states_the_values_of_its_parameters():
    certificate = nds(Pair([[0, 0, 1], ["a*b", 0, 2]], [[0, 2]])).certificate()
    assert re.search("with a = .*, with b = ", check(certificate).claim)


def test_an_ideal_may_have_one_variable():
    ideal = {"variables": ["tanh(#1)"], "generators": [[[1, 1]]]}
    true = produces(Pair([[0, 0, 1], [0, 0, 0]], h=[0], tau="inf"), ideal=ideal)
    assert check(true).status == "proved"
    assert check(edited(true, {"model.W.1.0": 1})).status == "refuted"
