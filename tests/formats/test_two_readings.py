"""What people paste or mistype is refused with its cause, and what they mean is read."""

import json
import re
import warnings

import pytest
import sympy
from oracles.command import ands

from ands_symbolic import BadInput, Pair, Representation, independent, loads, minimal, nds
from ands_symbolic.formats.equations import read_system


def refused(cause):
    return pytest.raises(BadInput, match=re.escape(cause))


@pytest.mark.parametrize(
    ("mark", "cause"),
    [
        *[(m, "may number or mark") for m in ("(2) ", "(2)", "2. ", "2.\t", "- ", "– ", "+ ")],
        *[(m, "may number or mark") for m in ("(2a) ", "(b) ", "(2.1) tau*", "(1-2) ", "(A1) ")],
        *[(m, "may number or mark") for m in ("（2） ", "2 - ", "(2.) ", "(1−2) ")],
        *[(m, "may be a word") for m in ("and ", "ii ", "Eq2 ", "where ")],
        *[(m, "unexpected") for m in ("2) ", "[2] ", "2: ", "• ", "* ")],
        ("2\t", "y' may be a unit, a label"),
    ],
)
@pytest.mark.parametrize("read", [loads, read_system])
def test_a_mark_before_an_equation_is_no_time_constant(mark, cause, read):
    with refused(cause):
        read(f"x' = -x\n{mark}y' = -y + tanh(x)")


@pytest.mark.parametrize("numbers", [(1, 2), (9, 10), (3.1, 3.2)])
def test_numbers_that_count_up_are_no_time_constants(numbers):
    with refused("seem to be numbered"):
        loads("{} x' = -x\n{} y' = -y".format(*numbers))
    assert loads("{}*x' = -x\n{}*y' = -y".format(*numbers)).tau[0] == sympy.Rational(
        str(numbers[0])
    )


PASTED_NUMBERS = {
    "may be a decimal": ["0·5", "1 · 25", "12⋅5"],
    "may be a range": ["0.1–0.5"],
    "lost a raised exponent": ["1.5×10−3", "1.5 × 10 − 3", "1.5*10-3", "1.5×103", "10−3", "10-3"],
    "raised exponent": ["5.10^-3", "5.10−3", "5.10-3", "5.10⁻³", "2.10^(-3)", "15.10^3"],
    "may be ±": ["2 +- 0.1"],
    "be a unit": ["5 s^-1", "5 s⁻¹", "5 s−1", "5 /s", "0.1/ms", "2*mV", "20 m s", "5 h", "2 M"],
    "a part of the number": [
        *("1.5x10^-3", "1.5 x10-3", "1.5X10⁻³", "1.5D-3", "1.5d0", "1.d0", "1.5D+03", "1.5Q-3"),
        *("1.5 e-3", "1.5E -3", "1.5e - 3", "1.5f", "2j", "0x1F"),
        *("1.5е-3", "1.5Е-3", "1.5х10^-3", "1.5ᴇ-3"),  # Cyrillic letters, and a small capital
    ],
    "looks like the number of the equation": ["1.5(2)", "0.(3)", "10 (ms)", "10 (1/s)"],
    "may be a unit": ["10 ms", "10ms", "-65 mV", "10 s", "10s", "0.5 V", "5 seconds"],
    "may or may not end here": ["2^3a"],
    "Euler's number": ["e^2", "1.5e^-3"],
    "is not the number pi": ["Pi"],
    "is no number": ["NA", "None", "none", "nil", "TRUE"],
    "write sqrt(2)": ["sqrt2"],
}


@pytest.mark.parametrize(
    ("number", "cause"), [(x, cause) for cause, xs in PASTED_NUMBERS.items() for x in xs]
)
def test_a_pasted_number_is_refused_at_every_door(number, cause):
    family = loads("x' = -x + w*tanh(x)")
    for door in (
        lambda: loads(f"w = {number}\nx' = -x + w*tanh(x)"),
        lambda: loads(json.dumps({"Wv": [[0, number]]})),
        lambda: Representation([[0, number]]),
        lambda: family.subs({"w": number}),
        lambda: family.assuming(f"w > {number}"),
    ):
        with refused(cause):
            door()


@pytest.mark.parametrize(
    ("tail", "cause"),
    [
        *[(x, "looks like the number") for x in ("   (1-2)", "   (A1)", " (A-1)", "(1)", "(A1)")],
        *[(x, "looks like the number") for x in (" (1a)", " (iv)", " (S1)\n + 1", " (A1), y' = x")],
        *[(x, "may be a unit, a label") for x in (" A1", " where", " + 1   A1", " + 2 times x")],
        (" – (1)", "(1) looks like the number"),
        (" - (1.2)", "(1.2) looks like the number"),
        ("\n- leak", "leak may be a remark"),
        ("\n* note\ny' = x", "note may be a remark"),
        (" (leak term)", "may be a word"),
        (" -- leak", "may start a remark"),
        ("\n----\nNotes", "may start a remark"),
        (" % leak", "start a comment with #"),
        (" + tanh(2\nx)", "no operator joins this line"),
        (" + sech x", "unknown function sech"),
        (" + Σ w tanh(x)", "unknown function Σ"),
        (" + a* - x", "may mark the name"),
        (" + w_+ tanh(x)", "has lost its subscript"),
        (" + tanhx", "write tanh(x)"),
    ],
)
def test_what_follows_a_formula_is_no_factor(tail, cause):
    with refused(cause):
        loads(f"x' = -x + tanh(x){tail}")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[
            (f"dx/dt = -x + tanh(y)\n{name} = -y + x", "for the equation of y, write y' =")
            for name in ("dydt", "ydot", "dy", "y_dot", "dy_dt", "yp", "Dy", "yʹ")
        ],
        ("x' = -x + tanh(y) + dy\ndy = x", "for the equation of y"),
        ("2a x' = -x\n2b y' = -y", "seem to be numbered"),
        ("x' = -x\ndydt = 1", "for the equation of y"),
        ("x' = -x\ny = tanh(x)", "y varies, but nothing uses it"),
        ("gain = 2\nx' = -x + gian*tanh(x)", "nothing uses gain, while there is no value for gian"),
        ("g(u) = tanh(x)\nx' = g(2x)", "g does not use its variable u"),
        ("g(u) = u + tanh(U)\nx' = g(x)", "U is not u"),
        ("v' = -v + 3 x tanh(v)", "x may be a multiplication sign"),
        ("E' = tanh(16E−12I)\nI' = E", "ambiguous beside the state E"),
        ("x' = 1/(1 + e^-x) + e", "e is Euler's number in a power"),
    ],
)
def test_a_statement_that_is_not_what_it_seems(text, cause):
    with refused(cause):
        loads(text)


@pytest.mark.parametrize(
    ("text", "names", "cause"),
    [
        ("x' = -X + tanh(X)", "X", "column 7: X differs from x"),
        ("x' = -x + tanh(X)\n", "X", "X differs from x"),
        ("x' = -X\n", "X", "X differs from x"),
        ("x' = -x + tanh(х)", "х", "х differs from x"),
        ("Tau = 2\ntau*x' = -x + Tau", "tau", "line 2, column 1: tau differs from Tau"),
        ("x' = -x + w_1*tanh(x) + w1", "w_1, w1", "w_1 differs from w1"),
        ("x' = -x + w_{1,2} tanh(x) + w12", "w_1_2, w12", "w_1_2 differs from w12"),
        ("x' = -x + θ tanh(x) + theta", "θ, theta", "θ differs from theta"),
        ("assume A > 1\nx' = a", "a, A", "a differs from A"),
        ("assume that -1 < a\nx' = a", "that", "that stands only in an assumption"),
        ("x' = -x\ny' = ẋ", "ẋ", "may be the derivative of x"),
        ("x' = -x\ny' = dx/dt", "dx", "may be the derivative of x"),
        ("x' = -x + tanh(time)", "time", "time may be the time"),
        ("x' = -x/ms", "ms", "ms may be a unit"),
        ("x' = -ax + tanh(x)", "ax", "write a*x"),
        ("x' = -x - ax\n", "ax", "write a*x"),
        ("x' = -x + alphax", "alphax", "write alpha*x"),
        ("x' = tanh(xw) + w", "xw", "write x*w"),
        ("x1' = -x1 + tanh(w11x1)", "w11x1", "write w11*x1"),
        ("x1' = -x1 + tanh(x2)", "x2", "add its equation x2' = "),
        ("x1' = -x1 + tanh(x)", "x", "add its index"),
        ("x' = -x + tanh(x_1)", "x_1", "x_1 has no equation"),
        ("v' = v - v3/3", "v3", "write v^3"),
        ("x_i' = -x_i + tanh(x_j)", "x_j", "write out the equation of each state"),
        ("Cv' = -v", "v", "write C*v'"),
        ("x' = -x + e^2", "e", "write exp(...)"),
    ],
)
def test_a_doubtful_name_is_a_parameter_only_if_declared(text, names, cause):
    with refused(cause):
        loads(text)
    with warnings.catch_warnings(action="error"):
        assert set(names.split(", ")) <= set(loads(f"parameter {names}\n{text}").parameters)


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("that a > 1", "that"),
        ("that -1 < a", "that stands only in an assumption"),
        ("for all a > 0", "may be a word"),
        ("a > 1 always", "may be a unit, a label or a remark"),
        ("a > 1 b > 0", "one condition or several"),
        ("0 < a, b < 1", "both bounds to both names"),
        ("a != b != 1", "write each != apart"),
        ("A > 0", "spell them alike"),
    ],
)
def test_a_condition_with_two_readings(condition, cause, tmp_path):
    for door in (
        lambda: loads(f"assume {condition}\nx' = a + b"),
        lambda: loads(json.dumps({"Wv": [["a", "b"]], "assume": [condition]})),
        lambda: Representation([["a", "b"]]).assuming(condition),
    ):
        with refused(cause):
            door()
    (path := tmp_path / "m.ands").write_text("x' = a + b")
    assert ands("minimal", path, "--assume", condition).status == 2


@pytest.mark.parametrize(
    ("text", "explicit"),
    [
        ("τ V' = -V + R I", "V' = (-V + R*I)/τ"),
        ("Cm dV/dt = -gL V + I", "V' = (-gL*V + I)/Cm"),
        ("tau_e  dE/dt = -E + wEE tanh(E) + θ_E", "E' = (-E + wEE*tanh(E) + θ_E)/tau_e"),
        ("x' = gain tanh(x) + 0.5 I + 2a + 2bias", "x' = gain*tanh(x) + I/2 + 2*a + 2*bias"),
        ("x' = 0.5 (1-x) + 2 (1 - a) + (1/2)(1-a) + 2(x)", "x' = 3*x/2 + 3 - 5*a/2"),
        ("x' = (0.5) tanh(x) - -1 + x--1 + 2*-x", "x' = tanh(x)/2 + 2 - x"),
        ("(1/2) x' = -x\n(a + b) y' = 1\n-z' = z", "x' = -2*x\ny' = 1/(a + b)\nz' = -z"),
        ("2 x' = -x\n5 y' = -y", "x' = -x/2\ny' = -y/5"),
        ("x' = 10-3x + x/10-3 + 2·x + 2.5·3 + 1.5·10^3", "x' = -9*x/10 + 1514.5"),
        ("x' = 2. x + 3d1 + 2x10\nd1' = 1\nx10' = 1", "x' = 2*x + 3*d1 + 2*x10\nd1' = 1\nx10' = 1"),
        ("V' = -V + tanh(v)\nv' = -v", "V' = tanh(v) - V\nv' = 0 - v"),
        ("w = 1, W = 2\ndx = w - W*x\nx' = dx", "x' = 1 - 2*x"),
        ("x' = w_{1,12} x + w_{11,2} I + e", "x' = w_1_12*x + w_11_2*I + e"),
        ("assume a ⩾ 0 ∧ 0 < b, b < 1\nx' = a + b", "assume a >= 0, 0 < b < 1\nx' = a + b"),
    ],
)
def test_what_has_one_reading_is_read(text, explicit):
    with warnings.catch_warnings(action="error"):
        mu, nu = loads(text), loads(explicit)
    assert (mu, mu.states, set(mu.assumptions)) == (nu, nu.states, set(nu.assumptions))


W = [[0, 0, 1], [0, 0, 1]]


@pytest.mark.parametrize("name", ["x", "x_1", "X1", "x0", "y", "u1", "ax1"])
def test_h_is_in_x1(name):
    with refused(name):
        loads(json.dumps({"format": 1, "tau": 1, "activation": "tanh", "W": W, "h": [name]}))
    with refused(name):
        Pair(W, h=[sympy.Symbol(name)])
    assert Pair(W, h=[name], parameters=[name]).parameters == (name,)


def test_a_missing_entry_is_no_quotient():
    with refused("N/A is no number"):
        Representation([[0, "N/A"]])
    assert Representation([[0, "N / A"]]).parameters == ("A", "N")


def test_h_in_x1_is_read():
    assert nds(loads(json.dumps({"W": W, "h": ["x₁"]}))).status == "proved"
    assert Pair(W, h=["gain*x1 + b"], assume="gain > 0").parameters == ("b", "gain")


@pytest.mark.parametrize(
    ("data", "names"),
    [
        ({"Wv": [["a", "A"]]}, ["A", "a"]),
        ({"W": [["Tau", 1]], "tau": "tau"}, ["Tau", "tau"]),
        ({"Wv": [["V", 1]], "states": ["v"]}, ["V"]),
        ({"Wv": [["x1", 1]]}, ["x1"]),
        ({"W": [["x1", 1]]}, ["x1"]),
        ({"W": [[0, 0, "w_1"], [0, 0, 1]], "A": [[0, "w1"]]}, ["w1", "w_1"]),
    ],
)
def test_close_names_in_json_need_declaring(data, names):
    with refused('"parameters": ['):
        loads(json.dumps(data))
    assert list(loads(json.dumps(data | {"parameters": names})).parameters) == names


def test_close_names_in_arguments(tmp_path):
    mu = loads("x' = -x + a*tanh(x) + b")
    for values, cause in [({"a": "X"}, "not the state x"), ({"a": "B"}, "B differs from b")]:
        with refused(cause):
            mu.subs(values)
    with refused("given two values"):
        loads("x' = w1").subs({"w1": 1, "w₁": 2})
    with refused("x1 differs from x_1"):
        independent(["x1", "x_1"])
    assert independent(["x1", "x_1"], variables="x1, x_1").status == "proved"
    assert Representation([list(sympy.symbols("w W"))]).parameters == ("W", "w")
    (path := tmp_path / "m.ands").write_text(str(mu))
    assert "uses b, which is set too" in ands("show", path, "--set", "a=2b, b=1").err
    assert "no parameter A" in ands("show", path, "--set", "A=1").err


@pytest.mark.parametrize(
    "fact", ["integer", "rational", "irrational", "even", "odd", "prime", "algebraic", "noninteger"]
)
def test_a_symbol_that_assumes_more_than_a_sign_is_refused(fact):
    k = sympy.Symbol("k", **{fact: True})
    for door in (
        lambda: Representation([[0, 0, k - sympy.Rational(1, 2)]], [[1, 2]]),
        lambda: Representation([[0, "k"]]).assuming(k < 1000),
        lambda: Representation([[0, "w"]]).subs({"w": k}),
    ):
        with refused("the symbol k assumes"):
            door()


@pytest.mark.parametrize(
    ("facts", "assumed"),
    [
        ({}, []),
        ({"real": True, "finite": True}, []),
        ({"positive": True}, ["k > 0"]),
        ({"extended_negative": True}, ["k < 0"]),
        ({"positive": False}, ["k <= 0"]),
        ({"nonnegative": True}, ["k >= 0"]),
        ({"nonzero": True}, ["k != 0"]),
        ({"zero": True}, ["k = 0"]),
    ],
)
def test_the_sign_of_a_symbol_is_an_assumption(facts, assumed):
    assert list(map(str, Representation([[0, sympy.Symbol("k", **facts)]]).assumptions)) == assumed


def test_a_symbol_that_is_not_an_integer_is_refused():
    with refused("integer=False"):
        minimal(Representation([[0, sympy.Symbol("k", integer=False)]]))


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("x' = 2 gain*tanh(x)", "x' = 2*gain*tanh(x)"),
        ("x' = 5.10-3*x", "x' = 5.1 - 3*x"),
        ("x' = 2+-x - (0.5)", "x' = 1.5 - x"),
        ("s = 2\nx' = 5 s^-1", "x' = 2.5"),
        ("x' = -x\n + bias\n - b", "x' = -x + bias - b"),
        ("parameter leak\nx' = -x\n - leak", "x' = -x - leak"),
    ],
)
def test_what_only_resembles_a_slip_is_read(text, meaning):
    assert loads(text) == loads(meaning)


def test_the_power_of_ten_that_is_offered_keeps_its_value_as_a_divisor():
    with pytest.raises(BadInput) as refusal:
        loads("e' = -e/1e-6")
    offered = str(refusal.value).rpartition(" or ")[2]
    assert loads(f"e' = -e/{offered}") == loads("e' = -1000000*e")
