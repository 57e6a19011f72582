"""False claims of algebra that fail in one place only: one entry, one unit or one case."""

import pytest
from oracles.damage import edited, nudged
from oracles.identify import HIDDEN_ZERO

from ands_symbolic import BadInput, check

ALWAYS = {"values": {}, "zero": [], "unless": []}
AT_ZERO, ELSEWHERE = ALWAYS | {"values": {"a": "0"}}, ALWAYS | {"unless": [["a"]]}
PLANE = {"L": [[-1, 2], [3, -4]], "Wv": [[1, 2, 3, 4], [5, 6, 7, 8]], "A": [[1, 2, 3]]}
ONE_UNIT = {"permutation": [1], "flips": []}
TWO_UNITS = {"permutation": [1, 2], "flips": []}
CANCEL = [{"operation": 4, "unit": 2, "into": 1, "rho": 1}, {"operation": 1, "unit": 1}]


def proof(kind, **body):
    return {"format": 1, "kind": kind, "verdict": "proved", **body}


def refutation(kind, **body):
    return proof(kind, **body) | {"verdict": "refuted"}


def line(weights, *rows, **more):
    return {"Wv": [weights], "A": list(rows), **more}


def functions(*rows, variables="x", **more):
    plain = {"variables": list(variables), "activation": "tanh", "assume": []}
    return proof("independent", functions=list(rows), **plain | more)


def is_valid(certificate):
    return check(certificate).status == "proved"


W = [[1, 2, 3, 4], [3, 4, 6, 8], [2, 6, 9, 12]]
FIRST, SECOND = (
    [f"{name}.{part}" for part in ("L", "Wv", "A")] for name in ("models.0", "models.1")
)
EXACT = {
    "equiv": (
        proof("equiv", models=[PLANE, PLANE], steps=[[], []], symmetry=ONE_UNIT),
        FIRST + SECOND,
    ),
    "equiv by cases": (
        proof("equiv", models=[PLANE, PLANE], cases=[ALWAYS | {"steps": CANCEL}]),
        FIRST + SECOND,
    ),
    "reduce by cases": (
        proof("reduce", model=PLANE, cases=[ALWAYS | {"steps": [], "model": PLANE}]),
        ["cases.0.model.L", "cases.0.model.Wv", "cases.0.model.A"],
    ),
    "member": (proof("member", model={"W": W, "A": [[1, 2], [-1, 3]]}), ["model.W", "model.A"]),
    "member by cases": (
        proof("member", model={"W": W, "A": [[1, 2], [-1, 3]]}, cases=[ALWAYS]),
        ["model.W", "model.A"],
    ),
    "maps by cases": (
        proof("member", model={"W": W}, visible=1, cases=[ALWAYS | {"A": [[1, 2], [-1, 3]]}]),
        ["cases.0.A"],
    ),
    "directions": (
        proof("member", model={"W": [[1, 0, 0], [2, 0, 0]]}, visible=1, A=[[2, 0]])
        | {"directions": [[1, -1]], "free": 1},
        ["A", "directions"],
    ),
}


@pytest.mark.parametrize("name", EXACT)
def test_each_entry_counts(name):
    certificate, matrices = EXACT[name]
    assert is_valid(certificate)
    assert {check(false).status for false in nudged(certificate, *matrices)} == {"refuted"}


FAILS_IN_ONE_CASE = [
    (proof("equiv", models=[line([0, "a"]), line([0, 0])]), {"steps": []}),
    (proof("minimal", model=line([0, 0, "a", 1], [1, 2], [1, 3])), {}),
    (proof("minimal", model=line([0, 0, 1, "a"], [1, 2], [1, 3])), {}),
    (proof("member", model={"W": [[0, 0, 1], [0, 0, "2 + a"]], "A": [[0, 2]]}), {}),
    (proof("member", model={"W": [[0, 1, 0], [0, 0, "a"]]}, visible=1), {"A": [[0, 0]]}),
    (proof("reduce", model=line([0, "a"])), {"steps": [], "model": line([0, 0])}),
    (functions([0, "a"]), {}),
    (functions([0, 1], [1, "a"]), {}),
    (functions([1, 2], ["a + 1", 2]), {}),
    (functions([1, 2], ["a - 1", -2]), {}),
]


@pytest.mark.parametrize(("certificate", "evidence"), FAILS_IN_ONE_CASE)
def test_each_case_counts(certificate, evidence):
    cases = [AT_ZERO | evidence, ELSEWHERE | evidence]
    assert check(certificate | {"cases": cases}).status == "refuted"
    assert check(certificate | {"cases": cases[::-1]}).status == "refuted"


def ordered(model, symmetry=TWO_UNITS):
    """That a model is its own canonical form: once without cases, and once by one case."""
    evidence = {"steps": [], "symmetry": symmetry}
    yield proof("reduce", model=model, reduced=model, **evidence)
    yield proof("reduce", model=model, cases=[ALWAYS | evidence | {"model": model}])


def with_undefined(path, u="1/a", assume=("a < 1",)):
    """A case's model is the true one, but for an entry that is undefined where u is."""
    certificate = EXACT["reduce by cases"][0] | {"model": PLANE | {"assume": list(assume)}}
    zero = f"tanh(2*({u}))*(1 + tanh({u})^2) - 2*tanh({u})"
    return edited(certificate, {f"cases.0.model.{path}": lambda x: f"{x} + {zero}"})


def merged(model, **step):
    return refutation("minimal", model=model, step={"unit": 1} | step)


THREE_UNITS = {"permutation": [1, 2, 3], "flips": []}
BARE = proof("member", visible=1, directions=[], free=0)
FALSE = [
    *ordered(line([0, 0, -1, 1], [1, 2], [2, 2])),
    *ordered(line([0, 0, 1, -1], [1, 2], [2, 2])),
    *ordered(line([0, 0, 1, 1, 1], [1, 2], [3, 2], [2, 2]), THREE_UNITS),
    *ordered(line([0, 0, 1, 1], [2, 2], [1, 3])),
    *ordered(line([0, 0, 1, 1], ["a", 2], [1, 3], assume=["a > 1"])),
    *ordered(line([0, 0, 1, 1], ["a", 2], ["a/2", 3], assume=["a > 0"])),
    *ordered(line([0, 0, 1, 1], ["tanh(2)", 3], ["2*tanh(1)/(1 + tanh(1)^2)", 2])),
    proof("minimal", model=line([0, 0, HIDDEN_ZERO], [1, 2])) | {"cases": [ALWAYS]},
    proof("minimal", model=line([0, 0, "a"], [1, 2], assume=["b != 0"]), cases=[ALWAYS]),
    merged(line([0, 0, 1], [0, 2]), operation=3, into=1, rho=1),
    merged(line([0, 0, 1, 1], [1, 2], [1, 3]), operation=4, into=2, rho=-1),
    # A step with any other rho would merge opposite logistic units, and leave the bias as it is.
    proof(
        "equiv",
        models=[
            line([0, 0, 5, 3], [1, 2], [-1, -2], activation="logistic"),
            line([0, 0, 2], [1, 2], activation="logistic"),
        ],
        steps=[[{"operation": 4, "unit": 2, "into": 1, "rho": 2}], []],
        symmetry=ONE_UNIT,
    ),
    proof("equiv", models=[line([0, 0]), line([0, 0, 1], [1, 2])], cases=[ALWAYS | {"steps": []}]),
    proof(
        "equiv",
        models=[line([0, 1]), line([0, 1], activation="atan")],
        cases=[ALWAYS | {"steps": []}],
    ),
    proof("equiv", models=[line([0, 1])] * 2, steps=[[], []], symmetry={})
    | {"verdict": "refuted", "cases": [ALWAYS | {"steps": []}]},
    refutation("member", model={"W": W, "A": [[1, 2], [-1, 3]]}, cases=[ALWAYS]),
    refutation("member", model={"W": W}, visible=1, cases=[ALWAYS | {"A": [[1, 2], [-1, 3]]}]),
    refutation("member", model={"W": W}, visible=1, obstruction=[1, 0, 0, "-1/4"]),
    BARE | {"model": {"W": [[0, 1, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]}, "A": [[0, 1]]},
    BARE | {"model": {"Wv": [[0, 1, 0, 0], [0, 1, 0, 1]], "A": [[1, 2, 3]]}, "A": [[0, 1]]},
    proof("member", model={"W": [[0, "a", 0], [0, 1, 0]]}, visible=1)
    | {"cases": [ALWAYS | {"A": [[0, "1/a"]]}]},
    functions([0, 1], ["a", 1], verdict="refuted", relation=[0, 1, -1], values={"a": 0})
    | {"assume": ["a > 0", "a < 1"]},
    functions([0, 1], ["a", 1], verdict="refuted", relation=[0, 1, -1], values={"a": 0})
    | {"assume": ["a < 1", "a > 0"]},
    functions([0, 1, 0], [0, 0, 1], variables="xx"),
    functions([0, 1], [0, 2], verdict="refuted", relation=[0, 1, -1], assume=["x = 0"]),
    *map(with_undefined, ["L.0.0", "L.1.1", "Wv.1.2", "A.0.2"]),
    *(with_undefined("L.0.0", "sqrt(a) + sqrt(b)", [f"{x} > 0"]) for x in "ab"),
    edited(EXACT["reduce by cases"][0], {"cases.0.model.states": ["x2", "x1"]}),
    *(
        BARE | {"model": {"W": [[0, 1, 0], [0, 1, 0]], "assume": ["a != 0"]}, "A": [row]}
        for row in (["0/a", "b/b"], ["0/b", "a/a"])
    ),
    proof("minimal", model=line([0, 0, 0, 1], [1, 2], [1, 3])),
    edited(EXACT["member"][0], {"model.W.1.0": f"3 + {HIDDEN_ZERO}", "model.W.1.1": 5}),
    proof("equiv", models=[line([0, 0, 1], [2, 0]), line([0, 0])])
    | {"steps": [[{"operation": 2, "unit": 1}], []], "symmetry": {"permutation": [], "flips": []}},
    EXACT["member"][0] | {"values": {"a": 1}},
]


@pytest.mark.parametrize("certificate", FALSE)
def test_a_false_claim_is_not_confirmed(certificate):
    assert not is_valid(certificate)


@pytest.mark.parametrize("cases", [{}, {"cases": [ALWAYS]}])
def test_lemma_4_3_is_not_used_for_an_activation_that_lacks_it(cases):
    for g, valid in (("tanh", True), ("atan", False)):
        assert is_valid(functions([0, 1], [1, 2], activation=g) | cases) == valid
        model = line([0, 0, 1], [1, 2], activation=g)
        assert is_valid(proof("minimal", model=model) | cases) == valid


def test_equation_3_8_needs_one_time_constant():
    assert not is_valid(proof("member", model=PLANE))


@pytest.mark.parametrize("assuming", [0, 1])
def test_the_claim_states_the_assumptions_of_both_models(assuming):
    models = [line([0, 1]), line([0, 1])]
    models[assuming] = line([0, "a"], assume=["a = 1"])
    found = check(proof("equiv", models=models, cases=[ALWAYS | {"steps": []}]))
    assert found.claim.endswith("the same A-NDS for all real a with a = 1.")


def test_the_claim_states_each_case_in_full():
    cases = [
        ALWAYS | {"values": {"a": "0", "b": "1"}, "zero": ["c", "d"]},
        ALWAYS | {"unless": [["a", "b - 1", "c", "d"], ["a^2 + 1"]]},
    ]
    model = line([0, "a + b + c + d"])
    cases = [case | {"steps": [], "model": model} for case in cases]
    claim = check(proof("reduce", model=model, cases=cases)).claim
    assert "if a = 0 and b = 1 and c = 0 and d = 0, [" in claim
    assert "if not (a = 0 and b = 1 and c = 0 and d = 0) and not (a^2" in claim


def test_the_claim_says_which_way_it_goes_and_what_it_rests_on():
    member = proof("member", model={"W": W, "A": [[1, 2], [-1, 3]]})
    assert "] lies in M_2^1" in check(member).claim
    outside = edited(member, {"verdict": "refuted", "model.W.1.0": 0, "entry": [2, 0]})
    assert "] does not lie in M_2^1" in check(outside).claim
    for cases in ({}, {"cases": [ALWAYS]}):
        least = check(proof("minimal", model=line([0, 0, 1], [1, 2])) | cases)
        assert "among tanh models" in least.claim and "Lemma 4.3" in least.rests_on[0]


def test_the_states_are_matched_as_the_claim_says():
    mu = {"Wv": [[1, 0, 0], [2, 0, 0]], "A": [], "states": ["x", "y"]}
    swapped = proof("equiv", models=[mu, mu | {"states": ["y", "x"]}], steps=[[], []])
    swapped["symmetry"] = {"permutation": [], "flips": []}
    assert not is_valid(swapped)
    renamed = edited(swapped, {"models.1.states": ["u", "v"]})
    assert "with the states" in check(renamed).claim
    assert not is_valid(renamed | {"matching": {"by": "position", "pairs": [["x", "v"]]}})


def test_a_fingerprint_tells_apart_what_the_claim_leaves_out():
    rows = [[k, 1] for k in range(14)]
    assert check(functions(*rows)).claim != check(functions(*rows[:-1], [99, 1])).claim
    step = {"operation": 1, "unit": 1}
    silent = [merged(line([0, 0, 0, 1], [k, 1], [1, 2]), **step) for k in (2, 3)]
    assert check(silent[0]).claim != check(silent[1]).claim


@pytest.mark.parametrize("number", [True, 1.0, "1"])
def test_the_format_is_a_whole_number(number):
    with pytest.raises(BadInput):
        check(EXACT["member"][0] | {"format": number})


def test_what_z3_cannot_see_is_unknown_and_not_rejected():
    for weight in ("exp(a) - 2*a", "sqrt(exp(a) + 1) - a"):  # both are positive
        model = line([0, 0, weight], [1, 2], assume=["b > 0"])
        assert check(proof("minimal", model=model, cases=[ALWAYS])).status == "unknown"


def test_the_claim_names_each_function_and_parameter():
    found = check(functions(["a", 1], [0, 2], assume=["b > 0", "c > 0"], cases=[ALWAYS]))
    assert found.claim.startswith("1, tanh(x + a), tanh(2*x), as functions of x")
    assert found.claim.endswith("for all real a, b, c with b > 0 and c > 0.")
    mu, nu = (line([0, 1], assume=[f"{x} > 0"], parameters=[x]) for x in "ab")
    same = {"steps": [], "symmetry": {"permutation": [], "flips": []}}
    claim = check(proof("reduce", model=mu, reduced=nu, **same)).claim
    assert claim.endswith("for all real a, b with a > 0 and b > 0.")
