import json
import math
from fractions import Fraction

import numpy as np
import pytest
from gmpy2 import mpz
from oracles.command import EXAMPLES, ands

from ands_symbolic import Representation, load, save


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / f"model{len(list(tmp_path.iterdir()))}.txt"
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    return write


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ("2*sigmoid(2x) - 1", "tanh(x)", 0),
        ("tanh(2)", "2*tanh(1)/(1 + tanh(1)^2)", 0),
        ("tanh(201)", "tanh(200)", 1),
        ("tanh(log(2))", "3/5", 0),
        ("tanh(a*(1-x)) + tanh(a*x - a)", "0", 0),
        ("tanh((sqrt(2)+sqrt(3))*x) + tanh(-sqrt(5+2*sqrt(6))*x)", "0", 0),
    ],
)
def test_equiv_and_check(first, second, status, file, tmp_path):
    models = file(f"x' = -x + {first}"), file(f"x' = -x + {second}")
    outcome = ands("equiv", *models, "--json", "--certificate", tmp_path / "c.json")
    assert (outcome.status, outcome.json["verdict"]) == (status, ["proved", "refuted"][status])
    assert ["symmetry", "witness"][status] in outcome.json
    checked = ands("check", tmp_path / "c.json", "--json")
    assert (checked.status, bool(checked.json["claim"])) == (0, True)


def test_a_damaged_certificate_is_refuted(tmp_path):
    path = tmp_path / "c.json"
    models = EXAMPLES / "example3.ands", EXAMPLES / "example3_tilde.json"
    assert ands("equiv", *models, "--certificate", path).out.startswith("proved")
    certificate = json.loads(path.read_text())
    certificate["models"][0]["Wv"][0][0] = "2"
    path.write_text(json.dumps(certificate))
    assert ands("check", path).status == 1


def test_states_are_matched_by_name(file):
    first = file("x' = y\ny' = tanh(x)")
    assert ands("equiv", first, file("y' = tanh(x)\nx' = y")).status == 0
    assert ands("equiv", first, file("u' = v\nv' = tanh(u)")).status == 0
    assert ands("equiv", first, file("v' = tanh(u)\nu' = v")).status == 1


def test_set_goes_to_the_model_that_has_the_parameter(file):
    models = file("x' = a*tanh(x)"), file("x' = tanh(b*x)")
    assert ands("equiv", *models, "--set", "a=-1", "--set", "b=-1").status == 0
    assert ands("equiv", *models, "--set", "a=2,b=1").status == 1
    assert ands("equiv", *models, "--assume", "a = 1", "--assume", "b = a").status == 0
    assert len(ands("equiv", *models, "--json").json["holds_when"]) == 3


def test_equiv_on_a_box(file):
    models = file("x' = tanh(x)"), file("x' = tanh(1.01x)")
    assert ands("equiv", *models, "--box", "-3:3", "--error", "0.005").status == 0
    assert ands("equiv", *models, "--box", "-3:3", "--error", "0.004").status == 1
    assert ands("equiv", *models, "--box", "-3:3").status == 2


def test_member_names_the_biases_of_the_arch_network():
    outcome = ands("member", EXAMPLES / "arch.json", "--json")
    assert outcome.status == 1
    assert [(v["entry"], Fraction(v["required"])) for v in outcome.json["violations"]] == [
        ([3, 0], Fraction("-7.5649e-11")),
        ([4, 0], Fraction("1.34708e-10")),
        ([5, 0], Fraction("-6.24925e-12")),
    ]
    refused = ands("reduce", EXAMPLES / "arch.json")
    assert refused.status == 2
    assert "arch.json" in refused.err
    assert "w[4,0]" in refused.err


def test_member_finds_every_a():
    found = [
        ands("member", EXAMPLES / f"example{k}.json", "--visible", 2, "--json") for k in (1, 2, 12)
    ]
    assert [(x.status, x.json["A"], x.json["free"]) for x in found] == [
        (0, [["0", "2", "1"]], 0),
        (0, [["0", "0", "0"]], 1),
        (1, None, None),
    ]


def test_minimal(file):
    assert ands("minimal", file("x' = -x + tanh(x+1)")).status == 0
    outcome = ands("minimal", EXAMPLES / "example4.ands", "--json")
    assert (outcome.status, len(outcome.json["violations"])) == (1, 1)


def test_reduce(file, tmp_path):
    Wv, A, output = [[0, 0, 0.1, 0.2, -0.3]], [[1, 2]] * 3, tmp_path / "out.ands"
    assert ands("reduce", file({"Wv": Wv, "A": A}), "--json").json["model"]["A"] == []
    np.savez(tmp_path / "m.npz", Wv=Wv, A=A)
    assert ands("reduce", tmp_path / "m.npz", "-o", output).status == 0
    assert load(output) == Representation([[0, 0, "2^-55"]], [[1, 2]])
    weights = ["-9072/12245", "4678", "7" * 5000]
    assert ands("reduce", file({"Wv": [weights], "A": [[1, 2]]}), "-o", output).status == 0
    assert ands("show", output, "--json").json["model"]["Wv"] == [weights]


def test_reduce_writes_no_single_case_of_several(file, tmp_path):
    model, output = file("x' = w*tanh(2x)"), tmp_path / "out.json"
    assert (ands("reduce", model, "-o", output).status, output.exists()) == (2, False)
    assert ands("reduce", model, "--assume", "w > 0", "-o", output).status == 0
    assert list(map(str, load(output).assumptions)) == ["w > 0"]


def test_orbit(tmp_path):
    listing = ands("orbit", EXAMPLES / "example3.ands", "--json").json
    assert (listing["size"], len(listing["models"])) == (8, 8)
    assert ands("orbit", EXAMPLES / "example4.ands").out.count("Wv =") == 2
    r = 1500
    save(Representation([[1] * (r + 2)], [[k, 2] for k in range(r)]), tmp_path / "m.json")
    outcome = ands("orbit", tmp_path / "m.json", "--limit", 1, "--json")
    listing = json.loads(outcome.out, parse_int=mpz)
    assert (listing["size"], len(listing["models"])) == (2**r * math.factorial(r), 1)


def test_orbit_says_which_model_it_counts(tmp_path):
    save(Representation([[5, 1, 2, 3]], [[-1, 2], [1, -2]]), path := tmp_path / "m.json")
    reduced, given = ands("orbit", path, "--json"), ands("orbit", path, "--as-given", "--json")
    assert (reduced.json["size"], given.json["size"]) == (2, 8)
    assert "--as-given" in reduced.err
    assert not given.err


def test_independent_takes_a_leading_minus():
    assert ands("independent", "-x+1", "x").status == 0
    outcome = ands("independent", "-omega*x", "--json", "-h*x", "--set", "omega=2,h=-2")
    assert (outcome.status, outcome.json["relation"]) == (1, ["0", "1", "1"])


def test_show(tmp_path):
    outcome = ands("show", EXAMPLES / "example3.ands")
    assert "n = 1, r = 2, g = tanh and τ = tau" in outcome.out
    assert "Parameters: tau" in outcome.out
    assert "  1  3  -1  2\n" in outcome.out
    assert r"\frac{dx}{dt} &=" in ands("show", EXAMPLES / "example3.ands", "--latex").out
    assert "u3(0) = 1" in ands("show", EXAMPLES / "example1.json").out
    data = ands("show", EXAMPLES / "beer_chaotic.ands", "--json").json
    assert (data["n"], data["r"], data["parameters"]) == (3, 3, [])
    assert data["model"]["tau"] == ["1", "5/2", "1"]


def test_show_summarises_a_long_model(tmp_path):
    path = tmp_path / "m.json"
    save(Representation([[1] * 1002], [[k, 2] for k in range(1000)]), path)
    assert len(ands("show", path).out) < 1000
    assert "tanh(2*x1 + 999)" in ands("show", path, "--full").out


def test_show_marks_what_it_rounds(file):
    path = file({"Wv": [["1/3", "2^-55"]]})
    assert "  1/3  ≈2.77556e-17\n" in ands("show", path).out
    assert "≈" not in ands("show", path, "--full").out
