"""Equivalence up to coordinates and time, on models whose answers are known."""

import json
import random
import subprocess
import sys

import pytest
import sympy
from gmpy2 import mpq
from oracles.command import EXAMPLES, ands
from oracles.coordinates import carries, graph, rings

from ands_symbolic import BadInput, Change, Pair, Representation, check, equivalent, loads
from ands_symbolic.model.change_display import report
from ands_symbolic.runtime.budget import Budget
from ands_symbolic.runtime.errors import OutOfTime, Undecided

BOTH = ("coordinates", "time")


def model(equations):
    return loads(equations.replace("; ", "\n"))


def decided(first, second, up_to=BOTH):
    """The answer, confirmed by the checker and, if it is a change of numbers, at a point."""
    mu, nu = (model(x) if isinstance(x, str) else x for x in (first, second))
    answer = equivalent(mu, nu, up_to=up_to)
    assert repr(answer) and answer.latex() and json.dumps(answer.to_json())
    if answer.status != "unknown":
        assert check(json.loads(json.dumps(answer.certificate()))).status == "proved"
    if (
        answer.change
        and not answer.parameters
        and not (answer.matching and answer.matching.lines())
    ):
        assert carries(answer.change, mu, nu)
    return answer


BISTABLE = "x' = -x + 2tanh(x)"
SAME = [
    (BISTABLE, "x' = -3x + 6tanh(x)", "time", 3),
    (BISTABLE, "x' = -3x + 6tanh(x)", BOTH, 3),
    ("x' = -x + 4sigmoid(x) - 1", "y' = -y + tanh(y) + 1/2", "coordinates", 1),
    ("x' = y; y' = -x", "x' = y; y' = -2x", BOTH, sympy.sqrt(2)),
    ("x' = y; y' = z; z' = x", "x' = y; y' = z; z' = 2x", BOTH, sympy.cbrt(2)),
    ("x' = y; y' = tanh(x)", "x' = y; y' = 3tanh(x)", BOTH, sympy.sqrt(3)),
    ("x' = tanh(x)", "x' = tanh(5x)", BOTH, 5),
    ("x' = 1; y' = tanh(x)", "x' = 4; y' = tanh(x)", BOTH, 4),
    ("x' = 0; y' = tanh(x)", "x' = 0; y' = 7tanh(2x)", BOTH, 1),
    (  # no total fixes s: only the relation between a_1 L and a_2 does
        "x' = y; y' = 0; z' = tanh(x) + 2tanh(y + 1)",
        "x' = 3y; y' = 0; z' = tanh(x) + 2tanh(y + 1)",
        BOTH,
        3,
    ),
    ("x' = 1; y' = x", "x' = 5y; y' = 2", "coordinates", 1),
    ("x' = -x + tanh(3) + 0tanh(2x)", "x' = -x + tanh(x) + tanh(-x)", "coordinates", 1),
    ("x' = -x + sqrt(2)*tanh(sqrt(3)*x + 1)", "x' = -x + sqrt(6)*tanh(x) + 1", "coordinates", 1),
    ("x' = -x + 2atan(x)", "x' = -x + atan(2x)", "coordinates", 1),
    (
        "x' = tanh(x); y' = -2y; z' = -2z",
        "x' = -2x; y' = -2y + 2z + tanh(z); z' = tanh(z)",
        BOTH,
        1,
    ),
    ("x' = y; y' = tanh(x)", "y' = 2tanh(x); x' = 2y", "time", 2),
]


@pytest.mark.parametrize("first, second, up_to, s", SAME)
def test_the_same(first, second, up_to, s):
    assert decided(first, second, up_to).change.s == s
    assert decided(second, first, up_to).change.s * s == 1


DIFFERENT = [
    (BISTABLE, "x' = -3x + 6tanh(x)", "coordinates", "total"),
    (BISTABLE, "x' = -x + 3tanh(x)", BOTH, "matchings"),
    (BISTABLE, "x' = -x + 3tanh(x)", "time", "time"),
    (BISTABLE, "x' = -x + tanh(2x)", "time", "time"),
    (BISTABLE, "x' = x - 2tanh(x)", BOTH, "total"),  # time does not run backwards
    (BISTABLE, "x' = x - 2tanh(x)", "time", "time"),
    (BISTABLE, "x' = -x + 2tanh(x + 1e-40)", BOTH, "matchings"),
    (BISTABLE, "x' = -x + tanh(x) + tanh(2x)", BOTH, "units"),
    (BISTABLE, "x' = -x; y' = -y", BOTH, "states"),
    ("x' = y; y' = tanh(x)", "x' = y; y' = -tanh(x)", BOTH, "matchings"),
    ("x' = x + y; y' = y", "x' = x; y' = y", BOTH, "similarity"),
    ("x' = 1", "x' = 0", BOTH, "matchings"),
    ("x' = -x; y' = x + tanh(x) - y", "x' = -x; y' = tanh(x) - y", BOTH, "matchings"),
    (  # the relation between the rows asks for s = 3, and that between the weights for s = 1
        "x' = y; y' = 0; u' = v + tanh(x); v' = tanh(y + 1)",
        "x' = 3y; y' = 0; u' = v + tanh(x); v' = tanh(y + 1)",
        BOTH,
        "matchings",
    ),
]


@pytest.mark.parametrize("first, second, up_to, obstacle", DIFFERENT)
def test_different(first, second, up_to, obstacle):
    assert decided(first, second, up_to).obstacle == obstacle
    assert decided(second, first, up_to).status == "refuted"


def test_voltages_and_rates_are_related_by_the_weights():
    W, b = [[2, -1, 0], [3, 1, 1], [0, 5, -2]], [1, 0, -2]
    rows = [[c, *row] for c, row in zip(b, W, strict=True)]
    rates = Representation(
        [[0] * 4 + row for row in sympy.eye(3).tolist()], rows, activation="logistic"
    )
    answer = decided(rates, Representation(rows, activation="logistic"), "coordinates")
    assert answer.change == Change(W, b)
    assert answer.units == ((4, 1), (5, 2), (6, 3))


def test_units_keep_the_numbers_of_the_models_as_given():
    first = Representation([[1, 0, 0, 5, 1, 2]], [[0, 7], [1, 0], [1, 2], [0, 3]])
    second = first.transformed(2)
    flipped = Representation([[2 + 10 * sympy.tanh(1), 0, -4, 2]], [[0, "-3/2"], [1, 1]])
    assert decided(first, second).units == ((4, 4), (5, 5))
    assert decided(first, flipped).units == ((4, 3), (5, -2))


def test_a_pair_is_compared_by_its_field():
    mu = Representation([[1, 2, 3]], [[1, 2]])
    assert equivalent(Pair(mu.W, mu.A), mu.transformed(3, 1), up_to=BOTH).change == Change(
        [[3]], [1]
    )


def test_only_a_refutation_with_units_rests_on_a_theorem():
    assert decided(BISTABLE, BISTABLE).rests_on == ()
    assert decided("x' = x", "x' = -x").rests_on == ()
    assert any("Lemma 4.3" in name for name in decided(BISTABLE, "x' = -x + tanh(x)").rests_on)


@pytest.mark.parametrize("second", ["x' = -x + 3atan(x)", "x' = -x", BISTABLE])
@pytest.mark.parametrize("up_to", ["time", BOTH])
def test_without_an_independence_theorem_nothing_is_refuted(second, up_to):
    assert decided("x' = -x + 2atan(x)", second, up_to).status == "unknown"


def test_one_formula_proves_for_all_values():
    answer = decided("x' = -x + w*tanh(x)", model("x' = -k*x + w*tanh(k*x)").assuming("k > 0"))
    assert (answer.status, str(answer.change.s), str(answer.change.P[0])) == ("proved", "k", "1/k")


@pytest.mark.parametrize(
    "first, second",
    [
        ("x' = -x + w*tanh(x)", "x' = -x + tanh(x)"),
        ("x' = -x + tanh(x)", "x' = -(k + 7)*x + (k + 7)*tanh(x)"),  # s > 0 fails from -7 down
        ("x' = 1", "x' = k - 17"),  # P is singular at one value
        ("x' = k - 17", "x' = 1"),  # P is undefined there
    ],
)
def test_a_change_for_most_values_is_refuted_at_the_others(first, second):
    answer = decided(first, second)
    assert answer.status == "refuted"
    values = [{name: answer.values[name] for name in model(x).parameters} for x in (first, second)]
    assert decided(model(first).subs(values[0]), model(second).subs(values[1])).status == "refuted"


def test_a_formula_that_fails_where_another_change_exists_is_unknown():
    first, second = model("x' = -x + k*tanh(x)"), model("x' = -x + tanh(k*x)")
    answer = decided(first, second)
    assert answer.status == "unknown" and "k = 0" in answer.reason
    assert decided(first.assuming("k != 0"), second).status == "proved"


def test_an_assumed_equation_is_used():
    first = model("x' = -x + a*tanh(b*x)").assuming("a = 2")
    answer = equivalent(first, model("x' = -2x + 4tanh(b*x)"), up_to="time")
    assert answer.change.s == 2
    with pytest.raises(Undecided):
        answer.certificate()


@pytest.mark.counted_time(0.001)
def test_the_time_limit_gives_unknown():
    answer = equivalent(graph(60, rings(60)), graph(60, rings(30, 30)), up_to=BOTH, timeout=0.01)
    assert answer.status == "unknown" and "time limit" in answer.reason


def test_an_unknown_kind_of_change_is_refused():
    with pytest.raises(BadInput, match="coordinates"):
        equivalent(model(BISTABLE), model(BISTABLE), up_to="space")


@pytest.mark.parametrize(
    "second, expected",
    [
        ("x' = -3x + 6tanh(x)", ["time"]),
        ("x' = -x + tanh(2x)", ["coordinates"]),
        ("x' = -2x + tanh(4x)", list(BOTH)),
        ("x' = -x + 3tanh(x)", None),
    ],
)
def test_a_plain_refutation_mentions_a_change(second, expected):
    answer = equivalent(model(BISTABLE), model(second))
    assert answer.to_json().get("same_up_to") == expected
    assert answer.same_up_to == (expected and tuple(expected))
    assert ("--up-to" in repr(answer)) == bool(expected)


@pytest.mark.parametrize(
    "second, up_to, expected",
    [
        ("x' = -3x + 6tanh(x)", "coordinates", BOTH),
        ("x' = -x + tanh(2x)", "time", BOTH),
        ("x' = -x + 3tanh(x)", "coordinates", None),
        ("x' = -x; y' = -y", "time", None),
    ],
)
def test_a_refutation_of_one_kind_mentions_both(second, up_to, expected):
    answer = decided(BISTABLE, second, up_to)
    assert (answer.status, answer.same_up_to) == ("refuted", expected)
    assert ("--up-to" in repr(answer)) == ("same_up_to" in answer.to_json()) == bool(expected)


@pytest.mark.parametrize("words", ["both", "time coordinates", "coordinates,time"])
def test_both_kinds_as_users_type_them(words):
    assert decided(BISTABLE, "x' = -2x + tanh(4x)", words).up_to == BOTH


def test_a_refutation_defines_its_letters_and_names_its_terms():
    assert "written L x + b + Σ w_j tanh" in repr(decided(BISTABLE, "x' = -2x + tanh(x)"))
    assert "written L x + b." in repr(decided("x' = -x", "x' = x"))
    assert "the constant term is 1 in" in repr(decided("x' = -x + 1", "x' = -x", "time"))


def test_a_long_answer_is_summed_up():
    mu = Representation([[0, 0, *range(1, 11)]], [[k, 1] for k in range(1, 11)])
    assert "each of the 10 goes to the one in the same place" in repr(
        decided(mu, mu.transformed(2))
    )
    dense = Change([[1 + (i == j) for j in range(15)] for i in range(15)])
    assert "--json" in report(dense, (), (), moves_states=True)[-1]


def test_the_answer_and_its_check_name_the_new_states_alike():
    answer = decided(BISTABLE, "x' = -x + tanh(2x)")
    assert "x_new = 1/2*x" in repr(answer)
    assert "x_new = 1/2*x" in repr(check(answer.certificate()))


def test_the_command_gives_the_change():
    files = EXAMPLES / "rates.ands", EXAMPLES / "voltages.ands"
    done = ands("equiv", *files, "--up-to", "coordinates", "--json")
    assert done.json["change"] == {
        "P": [["2", "-1"], ["3", "1"]],
        "q": ["1", "0"],
        "s": "1",
    }


def test_neither_the_hint_nor_the_change_loads_sympy_or_numpy():
    program = f"""
import sys
from ands_symbolic import equivalent, load
from ands_symbolic.model.change_display import report
models = [load({str(EXAMPLES)!r} + name) for name in ("/rates.ands", "/voltages.ands")]
print(equivalent(*models), equivalent(*models, up_to="coordinates"))
sys.exit("sympy" in sys.modules or "numpy" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert b"--up-to coordinates" in done.stdout


@pytest.mark.parametrize("n", [24, 65])
def test_a_change_with_long_entries_is_found_through_its_inverse(n):
    rng = random.Random(0)
    rows = [[rng.getrandbits(53) - 2**52 for _ in range(n + 1)] for _ in range(n)]
    rates = Representation([[0] * (n + 1) + row for row in sympy.eye(n).tolist()], rows)
    back = Change([row[1:] for row in rows], [row[0] for row in rows])
    answer = equivalent(Representation(rows), rates, up_to=BOTH)
    data, certificate = answer.to_json(), answer.certificate()
    assert "too long to print" in repr(answer) and check(certificate).status == "proved"
    if n == 24:
        assert Change(**data["change"]) == answer.change and "inverse" not in data
    else:
        assert "matrix" not in vars(answer.change) and "change" not in data
        assert data["inverse"] == certificate["change"] == back.to_json()
    assert answer.change.inverse() == back and (answer.change * back).is_identity
    rows[0][0] += 1
    assert decided(Representation(rows), rates).status == "refuted"


@pytest.mark.counted_time(0.001)
def test_a_time_limit_stops_a_long_inverse():
    rng, n = random.Random(0), 100
    change = Change.of([[mpq(rng.getrandbits(53)) for _ in range(n)] for _ in range(n)])
    with pytest.raises(OutOfTime), Budget(0.05).enforced():
        change.inverse()


@pytest.mark.parametrize(
    ("first", "second", "assumed", "speed"),
    [
        ("x' = y; y' = -x", "x' = k*y; y' = -k*x", "k > 0", "k"),
        ("x' = y; y' = -x", "x' = k*y; y' = -k*x", "k < 0", "-k"),
        ("x' = y; y' = -x + tanh(x)", "x' = 2y/k; y' = (tanh(x) - x)*2/k", "k > 0", "2/k"),
        ("x' = y; y' = tanh(x)", "x' = y; y' = k*tanh(x)", "k > 0", "sqrt(k)"),
        ("x' = y; y' = tanh(x)", "x' = y; y' = -k*tanh(x)", "k < 0", "sqrt(-k)"),
        ("x' = y; y' = tanh(x)", "x' = y; y' = tanh(x)/k", "k > 0", "1/sqrt(k)"),
        ("x' = y; y' = -x", "x' = y; y' = -x/k", "k > 0", "1/sqrt(k)"),
    ],
)
def test_a_time_scale_whose_total_is_a_power_of_a_parameter(first, second, assumed, speed):
    answer = decided(first, model(second).assuming(assumed))
    assert answer.status == "proved"
    value = {"k": -4 if "<" in assumed else 4}
    assert sympy.sympify(str(answer.change.s)).subs(value) == sympy.sympify(speed).subs(value)


@pytest.mark.parametrize(
    ("first", "second", "value"),
    [
        ("x' = y; y' = tanh(x)", "x' = y; y' = (k + 100)*tanh(x)", -100),
        ("x' = y; y' = -x", "x' = (k + 17)*y; y' = -(k + 17)*x", -17),
        ("x' = y; y' = 0", "x' = (k - 17)*y; y' = 0", 17),
        ("x' = x; y' = (k - 12)*y + x", "x' = x; y' = (k - 12)*y", 13),
    ],
)
def test_a_change_that_fails_only_at_far_values_is_refuted_there(first, second, value):
    answer = decided(first, second)
    assert answer.status == "refuted" and answer.values["k"] <= value


@pytest.mark.parametrize(
    ("row", "weight", "reduced"),
    [
        ([1, -3], 4, [0, 2, -3]),
        ([0, -1], 4, [0, -2, 1]),
        ([2, 0], 4, ["4tanh(2)", 2, 1]),
        ([2, 5], 0, [0, 2, 1]),
    ],
)
def test_each_kind_of_reducible_unit_is_removed(row, weight, reduced):
    longer = Representation([[0, 2, 1, weight]], [[-1, 3], row])
    assert decided(longer, Representation([reduced], [[-1, 3]])).status == "proved"


def test_an_affine_model_of_any_activation_differs_from_one_with_tanh():
    affine = Representation([[0, 0]], activation="atan")
    assert decided(affine, model(BISTABLE)).obstacle == "units"


@pytest.mark.parametrize(("outgoing", "status"), [(0, "proved"), ("1e-60", "refuted")])
def test_a_weight_moved_by_a_hair_matters_unless_its_unit_is_dead(outgoing, status):
    mu, moved = (
        Representation([[1, 2, 0, outgoing], [0, 1, 3, 0]], [[1, slope, -1]])
        for slope in ("2", "2 + 1e-40")
    )
    assert decided(mu, moved.transformed([[1, 2], [-1, 3]], [1, 0], 2)).status == status


def test_narrow_assumptions_still_give_a_refutation():
    first = loads("x' = -x + a*tanh(x)\nassume a > 300\nassume a < 301")
    second = loads("x' = -x + b*tanh(x)\nassume b < 0")
    answer = equivalent(first, second, up_to="coordinates")
    assert answer.status == "refuted" and 300 < answer.values["a"] < 301
    assert check(answer.certificate()).status == "proved"
