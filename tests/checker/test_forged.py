"""For each guard of the algebra's checkers, a forged certificate that only that guard stops."""

import pytest

from ands_symbolic import check

SAME = {"permutation": [], "flips": []}
ONE_UNIT = {"permutation": [1], "flips": []}
BARE = {"kind": "member", "visible": 1}


def model(weights, *rows, **more):
    return {"Wv": [weights], "A": list(rows), **more}


def functions(*rows, **more):
    return {"kind": "independent", "functions": list(rows), "variables": ["x"]} | {
        "activation": "tanh",
        "assume": [],
        **more,
    }


def step(number, unit, into=0, rho=1):
    return {"operation": number, "unit": unit, "into": into, "rho": rho}


def reduced(mu, nu=None, symmetry=ONE_UNIT):
    return {"kind": "reduce", "model": mu, "reduced": nu or mu, "steps": [], "symmetry": symmetry}


def maps(W, A, directions, free):
    return BARE | {"model": {"W": W}, "A": A, "directions": directions, "free": free}


def checked(verdict, body):
    return check({"format": 1, "verdict": verdict, **body})


UNIT = model([0, 0, 1], [1, 2])
PAIR = {"kind": "member", "model": {"W": [[0, 1, 1], [0, 2, 2]], "A": [[0, 2]]}}
FORGED = [
    ("proved", {"kind": "minimal", "model": model([0, 0, 1], [1, "a"])}, "parameters in the units"),
    ("proved", {"kind": "minimal", "model": model([0, 0, "a"], [1, 2])}, "parameters in the units"),
    ("proved", {"kind": "minimal", "model": model([0, 0, 1], [0, -1])}, "agree up to sign"),
    ("proved", {"kind": "minimal", "model": model([0, 0, 1], [1, 0])}, "constant"),
    ("proved", {"kind": "minimal", "model": model([0, 0, 0], [1, 2])}, "sends nothing"),
    ("refuted", {"kind": "minimal", "model": UNIT, "step": step(4, 1, 1)}, "does not apply"),
    ("refuted", {"kind": "minimal", "model": UNIT, "step": step(3, 1, 2)}, "does not apply"),
    ("refuted", {"kind": "minimal", "model": model([0, 0]), "step": step(1, 0)}, "not there"),
    ("refuted", reduced(UNIT), "cannot be refuted"),
    ("proved", reduced(model([0, 0, -1], [1, 2])), "not positive"),
    ("proved", reduced(UNIT, UNIT | {"states": ["y"]}), "states"),
    ("proved", reduced(UNIT, UNIT | {"activation": "logistic"}), "do not lead"),
    ("proved", reduced(UNIT, UNIT | {"tau": 2}), "do not lead"),
    ("proved", reduced(UNIT, symmetry={"permutation": [1], "flips": [1, 1]}), "none twice"),
    ("proved", reduced(UNIT, symmetry=SAME), "must have 1 entries"),
    (
        "proved",
        reduced(model([0, 0, 1, 1], [2, 2], [1, 2]), symmetry={"permutation": [1, 2], "flips": []}),
        "do not rise",
    ),
    ("proved", functions([0, "a"], [0, 1]), "parameters in the units"),
    ("proved", functions([0, "x"]), "among the coefficients"),
    ("proved", functions([0, 1], [0, -1], points=[[0], [1], [2]]), "nonsingular"),
    ("refuted", functions([0, 1], relation=[0, 0]), "all zeros"),
    ("refuted", functions([0, "a"], relation=[0, 1]), "a value for each"),
    ("refuted", functions([0, "a"], relation=[0, 1], values={"a": 0}, assume=["a > 0"]), "break"),
    ("refuted", functions([0, "a^2/a"], relation=[0, 1], values={"a": 0}), "break"),
    ("refuted", {"kind": "member", "model": UNIT}, "always satisfies"),
    ("refuted", PAIR | {"entry": [2, 1]}, "satisfies equation"),
    ("refuted", PAIR | {"entry": [1, 1]}, "not in a hidden row"),
    ("refuted", PAIR | {"entry": [2, 3]}, "not in a hidden row"),
    ("proved", maps([[0, "a", 0], [0, 1, 0]], [[0, "1/a"]], [], 0), "not always defined"),
    ("proved", maps([[0, 0, 0], [0, 0, 0]], [[0, 0]], [], 0), "not a basis"),
    ("proved", maps([[0, 0, 0], [0, 0, 0]], [[0, 0]], [[0, 0]], 1), "not a basis"),
    ("proved", maps([[0, 0, 0], [0, 0, 0]], [[0, 0]], [[0, 1]], 2), "dimension is 1"),
    (
        "refuted",
        BARE | {"model": {"W": [[0, 1, 0], [0, 1, 0]]}, "obstruction": [0, 1, 0]},
        "visible",
    ),
    (
        "refuted",
        BARE | {"model": {"W": [[0, 1, 0], [0, 1, 0]]}, "obstruction": [0, 0, 1]},
        "hidden",
    ),
]


@pytest.mark.parametrize(("verdict", "body", "reason"), FORGED)
def test_a_forged_certificate_is_rejected_for_its_own_fault(verdict, body, reason):
    answer = checked(verdict, body)
    assert answer.status == "refuted"
    assert reason in answer.reason


@pytest.mark.parametrize(("rho", "bias"), [(1, 0), (-1, 3)])
def test_only_an_opposite_logistic_unit_moves_the_bias(rho, bias):
    split = model([0, 0, 5, 3], [1, 2], [rho, 2 * rho], activation="logistic")
    for claimed in (0, 3):
        merged = model([claimed, 0, 5 + 3 * rho], [1, 2], activation="logistic")
        body = {"kind": "equiv", "models": [split, merged], "symmetry": ONE_UNIT}
        answer = checked("proved", body | {"steps": [[step(4, 2, 1, rho)], []]})
        assert (answer.status == "proved") == (claimed == bias)


def test_the_claim_names_the_values_that_it_speaks_of():
    mu = model([0, "a"], assume=["a > 0"])
    body = {"kind": "equiv", "models": [mu, mu], "steps": [[], []], "symmetry": SAME}
    assert checked("proved", body).claim.endswith("the same A-NDS for all real a with a > 0.")
    witness = {"point": [1], "component": 1, "gap": {"mid": "0.76", "rad": "0.01"}}
    body = {"kind": "equiv", "models": [mu, model([0, 1])], "witness": witness}
    assert checked("refuted", body | {"values": {"a": 2}}).claim.endswith("A-NDSs at a = 2.")
    assert "agree" in checked("refuted", body | {"values": {"a": 1}}).reason
    assert "not the one stated" in checked("refuted", body | {"values": {"a": 3}}).reason
