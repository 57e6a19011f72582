import re
import warnings

import mpmath
import pytest
from gmpy2 import mpq

from ands_symbolic import BadInput, Representation, loads, to_numpy
from ands_symbolic.exact.reading import Reader
from ands_symbolic.exact.tokens import FUNCTIONS
from ands_symbolic.formats.equations import read_system, to_equations
from ands_symbolic.model.pair import as_representation

SAME = Representation([["1/4", 0, "3/2"]], [[-1, 2]], tau=2)


@pytest.mark.parametrize(
    "text",
    [
        "x' = -1/2*x + 3/2*tanh(2*x - 1) + 1/4",
        "x'=-0.5x+1.5tanh(2x-1)+25e-2",
        "2*x' = -x + 3 tanh(2x - 1) + 1/2",
        "2x' = -x + 3 tanh(2x - 1) + 1/2",
        "2 dx/dt = −x + 3·tanh(2x − 1) + .5",
        "2 d/dt x = -x + 3 × tanh(2x – 1) + 0.5;",
        "2 dx(t)/dt = -x(t) + 3 tanh(2 x(t) - 1) + 0.5,",
        "2ẋ = -x + 3 tanh(2x - 1) + 1/2.",
        "2 x\u0307 = -x + 3 tanh(2x - 1) + 1/2",
        "d dx/dt = -x + 3 tanh(2x - 1) + 1/2\nd = 2",
        "2 d x / d t = -x + 3 tanh(2x - 1) + 1/2",
        "2x′ + x = 3 tanh(2x - 1) + 1/2",
        "-x'/(1/2) - x = -3 tanh(2x - 1) - 1/2",
        "τ x’ = -x + w tanh(2x - 1) + θ\nτ = 2, w = 3; θ := 1/τ",
        "\ufeff# a remark\r\n\r\n\t2x'\u00a0= -x + 3 tanh(2x - 1) + 1/2  # and one more\r\n",
        "2x' = -x\r  + 3 tanh(2x - 1)\r  + 1/2",
        "2x' =\n -x +\n 3 tanh(2x\n - 1\n) \\\n + 1/2",
        "h = tanh(u)\nu = 2x - 1\nx' = (-x + 3h + 1/2)/2",
        "g(s) = tanh(s - b)\nb = 1\n2x' = -x + 3 g(2x) + 1/2",
        "τ_{1} x' = -x + w_{1,2}tanh(2x - 1) + 1/2\nτ_1 = 2, w_{1,2} = 3",
        "2x' = -x + 3*(1) tanh (2x - 1) + 1/ (2) + tanh (0)",
        "a = b = c = 2, w = 3\nc x' = -x + w tanh(a x - 1) + 1/b",
        "τ₁ẋ = −x + w₁₂tanh(g₁x − 1) + 1/2\nτ₁ = g₁ = 2, w₁₂ = 3",
        "2 𝑑𝑥/𝑑𝑡 = −𝑥 + 3 tanh\u2061(2𝑥 − 1) + 1/2",
        "2x˙ = -x + 3 \\\n tanh(2x - 1) + 5×10⁻¹",
        "h(s) = tanh(s)\ng(s) = h(s - 1)\n2x' = -x + 3 g(2x) + 1/2",
        "2𝑥' = -𝑥 + 3 tanh(2𝑥 - 1) + 1/2\u200b",
    ],
)
def test_ways_to_write_one_equation(text):
    mu = loads(text)
    assert (mu, mu.states, mu.parameters) == (SAME, ("x",), ())


def test_states_are_the_left_sides_in_order():
    mu = loads("y' = x\nx' = -y + tanh(x)")
    assert mu.states == ("y", "x")
    assert mu == Representation([[0, 0, 0], [0, 0, 1]], L=[[0, 1], [-1, 0]])


@pytest.mark.parametrize(
    ("side", "r"),
    [
        ("tanh(x)", 0),
        ("tanh((x)) + tanh( x )", 0),
        ("tanh(2) + tanh(a)", 0),
        ("tanh(x+1)", 1),
        ("tanh(-x)", 1),
        ("tanh(1*x)", 1),
        ("tanh(0*x + 2)", 1),
        ("0*tanh(2x)", 1),
        ("tanh(2*x + 1) - tanh(2x+1)", 1),
        ("tanh(2*x) + tanh(x + x)", 2),
        ("tanh(2x) + tanh(-2x)", 2),
        ("tanh(a*(1-x)) + tanh(a*x - a)", 2),
    ],
)
def test_each_argument_as_written_is_one_unit(side, r):
    assert loads(f"x' = -x + {side}").r == r


def test_units_are_shared_between_equations():
    mu = loads("x' = -x + 2*tanh(x + 3*y)\ny' = -y - 5 tanh(x+3y)")
    assert mu == Representation([[0, 0, 0, 2], [0, 0, 0, -5]], [[0, 1, 3]])


def test_activation():
    assert loads("x' = sigmoid(x) + tanh(2)").activation == "logistic"
    assert loads("x' = 3/(1 + exp(-(2x + 1)))") == loads("x' = 3*sigmoid(2x + 1)")
    assert loads("x' = 1/(exp(x) + 1)") == loads("x' = sigmoid(-x)")
    assert loads("x' = 1/(1 + e^(-2(x - 1)))") == loads("x' = sigmoid(2x - 2)")
    assert loads("x' = 1/(e^x + 1)") == loads("x' = sigmoid(-x)")
    assert loads("x' = sigmoid(2)").activation == "tanh"
    mixed = loads("x' = -x + 2*sigmoid(x) + 3*sigmoid(1 - 4x) + tanh(x)")
    x = mpmath.mpf("0.3")
    expected = -x + 2 * mpmath.sigmoid(x) + 3 * mpmath.sigmoid(1 - 4 * x) + mpmath.tanh(x)
    assert mixed.activation == "tanh"
    assert to_numpy(mixed)(0, [0.3])[0] == pytest.approx(float(expected), abs=1e-14)


def test_names_that_other_programs_reserve_are_parameters():
    assert loads("x' = E + I*x + N*tanh(beta*x + lambda)").parameters == (
        *("E", "I", "N"),
        *("beta", "lambda"),
    )
    assert loads("parameter t\nx' = t").parameters == ("t",)


def test_divisions_and_assume_lines_become_assumptions():
    mu = loads("c = 2\nassume 0 < w <= c, v != 1\ntau*x' = -x + (a/a)*w*v")
    assert set(map(str, mu.assumptions)) == {"w > 0", "w <= 2", "v != 1", "tau != 0", "a != 0"}


DOUBLINGS = "".join(f"a{k + 1} = a{k}*a{k}\n" for k in range(60))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x' = -x + x^3", "line 1, column 11: a power"),
        ("\nx' = tanh(tanh(x))", "line 2, column 6: tanh of another unit"),
        ("x' = sin(t)", "line 1, column 10: t is the time"),
        ("x' = tanh(t)", "column 11: t is the time"),
        ("x' = y\ny' = 1\n  + x*y", "line 3, column 5: a product"),
        ("x' = 1\n  + thanh(x)", "line 2, column 5: unknown function thanh; did you mean tanh"),
        ("x' = 1/x", "a divisor that depends"),
        ("x' = exp(x)", "exp of a state"),
        ("x' = 1/(tanh(2) - 2*tanh(1)/(1 + tanh(1)^2))", "division by zero"),
        ("0*x' = 1", "division by zero"),
        ("x' = sqrt(-1)", "not real"),
        ("x' = nan", "not a real number"),
        ("x' = 9^9^9", "limit"),
        ("x' = 1e999999999", "limit"),
        ('x\' = __import__("os")', "unexpected '_'"),
        ("x' = " + "(" * 5000 + "x" + ")" * 5000, "nested"),
        ("a0 = 3\n" + DOUBLINGS + "x' = a60", "digits, which is the limit"),
        ("", "there is no equation"),
        ("w = 1", "there is no equation"),
        ("Beer's model\nx' = 1", 'line 1, column 1: "Beer\'s model" is no equation'),
        ("w = 4,5\nx' = w", "write decimals with a point"),
        ("x' = 1\nx' = 2", "line 2, column 1: x is already given on line 1"),
        ("x = 1\nx' = 2", "already given"),
        ("x = -x + 1\ny' = x", "x is defined in terms of itself"),
        ("x' = 1 y' = 2", "a second ="),
        ("x'' = -x", "first derivative"),
        ("x' + y' = 1", "first derivative"),
        ("tanh(x') = 1", "first derivative"),
        ("x' = 1\nx(0) = 2", "--from"),
        ("τx' = -x", "write τ*x'"),
        ("aẋ = -x", "put * between"),
        ("x1' = -x_1", "column 8: x_1 has no equation, but x1 has"),
        ("x_1' = -x1", "spell them alike"),
        ("pi' = 1", "cannot be a name"),
        ("x' = a\na > 0", "assume w > 0"),
        ("x' = 1\nassume x > 0", "line 2: x varies with the state"),
        ("a = 1\nassume a < 0\nx' = a", "line 2: the condition"),
        ("x' = -x + 3   (2)", "column 15: (2) looks like the number of the equation"),
        ("x' = -x + tanh(x), (3.1a)", "remove any number of the equation"),
        ("x' = -x + 3  (2)\n  + tanh(x)", "line 1, column 14: (2) looks like the number"),
        ("E' = tanh(16E-12I)\nI' = E", "column 11: 16E-12 is ambiguous beside the state E"),
        ("w = 2E1\nE1' = w", "write 2*E1 or (2*10^1)"),
        ("g(u) = tanh(λu)\nx' = g(x)", "for a product, write λ*u"),
        ("τ_1 = 2\ntau1*x' = -x", "tau1 has no value, but τ_1 has"),
        ("x' = σ(x)", "add a line such as σ(u) = 1/(1 + exp(-u))"),
        ("e = 2\nx' = e^-x", "a power that depends"),
        ("\\dot{x} &= -x", "column 1: \\dot is LaTeX"),
        ("x' = 1\nx'(0) = 2", "--from"),
        ("x' = ⒈x", "cannot be a name"),
        ("x' = a^99*a^991", "limit"),
        ("x' = 1 +", "ends too soon"),
        ("x' = tanh(x\ny' = 1", "line 1, column 10: this bracket is never closed"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_equations(text, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        as_representation(loads(text))


def test_usual_names_are_read_without_a_word():
    with warnings.catch_warnings(action="error"):
        loads("τE*E' = -E + wE*tanh(E + θ_E) + mu + I_1\nu' = -u + tau")


@pytest.mark.parametrize(
    "mu",
    [
        Representation([["1.5e-30", "-3e-40"]], states=["e"]),
        Representation([[0, 0, "u_1", 1]], [[1, 2], [1, 2]]),
        Representation([[0, "tau"]], states=["τ"], parameters=["tau"]),
    ],
)
def test_what_is_written_is_never_taken_for_a_mistake(mu):
    with warnings.catch_warnings(action="error"):
        assert loads(to_equations(mu)) == mu


def test_a_long_chain_of_definitions():
    chain = "".join(f"a{k + 1} = a{k} + 1\n" for k in reversed(range(3000)))
    assert loads(f"x' = a3000\n{chain}a0 = 0").w[0] == (3000,)


def test_a_system_of_any_smooth_field():
    text = "assume k > c\n2v' + k*v = -f\nx' = v\nf = g*sin(x)\ng = 4c\nc = 2"
    system = read_system(text, FUNCTIONS | {"sin"})
    assert (system.states, system.parameters) == (("v", "x"), ("k",))
    assert list(system.definitions) == ["c", "g", "f"]
    assert list(map(str, system.assumptions)) == ["k > 2"]
    assert {x.value for x in system.sides[0].walk() if x.op == "name"} == {"k", "v", "f"}


def test_a_system_is_solved_for_its_derivatives():
    [side] = read_system("g(s) = s^2 + 1\nw = 3\n2x' - x = w*g(x + 1)").sides
    assert Reader(names={"x": mpq(5), "w": mpq(3)}).evaluate(side) == mpq(3 * 37 + 5, 2)


@pytest.mark.parametrize(
    "side",
    ["-(x - (1 - x))*2/x/(3x)", "(-x)^2 - x^-2 + (x^2)^3 + 1e-30^2", "-(-x) - -2 + 1/(1/3)^x*pi"],
)
def test_a_system_prints_as_it_was_read(side):
    system = read_system(f"-x'/2 - 1 = {side}")
    values = [
        Reader(names={"x": mpq(5)}).evaluate(*s.sides) for s in (system, read_system(str(system)))
    ]
    assert values[0] == values[1]


def test_writing_out_has_a_limit():
    with pytest.raises(BadInput, match="too long or too deep"):
        loads("g(s) = s + s + s\nx' = " + "g(" * 40 + "x" + ")" * 40)
