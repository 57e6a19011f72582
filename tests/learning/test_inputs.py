"""``learn`` with columns that drive the states."""

import itertools

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import ands_symbolic as ands
from ands_symbolic import BadInput, loads
from ands_symbolic.formats.trajectories import read_trajectories

T = np.linspace(0, 6, 61)
PLAIN = "x' = -x + 2 tanh(y) + u; y' = -y - 1.5 tanh(x) + tanh(y)/2"


def plain(z, u):
    x, y = np.tanh(z)
    return np.array([2 * y + u, y / 2 - 1.5 * x]) - z


def table(field, start, signal, held=False):
    """A row (states, u) for each of the times T."""
    rows = [np.array(start, float)]
    for a, b in itertools.pairwise(T):
        moved = solve_ivp(
            lambda t, z, a=a: field(z, signal(a if held else t)),
            (a, b), rows[-1], "DOP853", rtol=1e-12, atol=1e-12,
        )  # fmt: skip
        rows.append(moved.y[:, -1])
    return T, np.column_stack([rows, list(map(signal, T))])


def same(fitted, text):
    return ands.equivalent(fitted.model, loads(text)).status == "proved"


def test_an_input_that_is_constant_in_each_trajectory(tmp_path):
    lines = ["u,trajectory,t,x,y"]
    for k, u in enumerate([-1, 0.5, 2]):
        _, rows = table(plain, [k - 1, 1 - k / 3], lambda t, u=u: u)
        lines += [f"{u},{k},{t},{x},{y}" for t, (x, y, _) in zip(T, rows, strict=True)]
    (path := tmp_path / "data.csv").write_text("\n".join(lines))
    fitted = ands.learn(path, inputs="u", hidden=0)
    assert same(fitted, PLAIN) and fitted.inputs == {"u": "constant"} and not fitted.warnings
    ands.save(fitted.model, tmp_path / "model.ands")
    assert ands.load(tmp_path / "model.ands") == fitted.model
    assert fitted.plot().axes
    assert "give --inputs u" in " ".join(ands.learn(path, hidden=0).warnings)


@pytest.mark.parametrize(
    ("signal", "kind"),
    [
        (lambda t: np.sin(t) + np.cos(2.3 * t), "smooth"),
        (lambda t: 2.0 * (1.05 < t < 3.05) - (t > 4.55), "held"),
        (lambda t: 2 * np.sin(1000 * t * t), "held"),
    ],
)
def test_an_input_that_varies_in_time(signal, kind):
    data = [table(plain, start, signal, kind == "held") for start in ([1, 1], [-2, 0])]
    fitted = ands.learn(data, states="x,y", inputs="u", hidden=0)
    assert same(fitted, PLAIN) and fitted.inputs == {"u": kind}
    other = ands.learn(data, states="x,y", inputs="u", hidden=0, hold=kind != "held")
    assert other.residual > 1000 * fitted.residual


@pytest.mark.parametrize("g", ["tanh", "sigmoid"])
def test_an_input_inside_a_hidden_unit_and_far_from_zero(g):
    unit = np.tanh if g == "tanh" else lambda z: 1 / (1 + np.exp(-z))
    data = [
        table(lambda z, u: -z + 3 * unit(2 * z - u + 5), [x], lambda t, x=x: 5 + 3 * np.sin(t + x))
        for x in (-2, 0, 3)
    ]
    fitted = ands.learn(data, states="x", inputs="u", hidden=1, activation=g)
    assert same(fitted, f"x' = -x + 3 {g}(2x - u + 5)")


def test_an_input_that_never_changes_is_kept_and_warned_of():
    data = [table(plain, start, lambda t: 1.0) for start in ([1, 1], [-2, 0])]
    fitted = ands.learn(data, inputs="u", hidden=0)
    assert "The input u never changes" in " ".join(fitted.warnings)


def test_files_are_matched_by_the_names_of_inputs(tmp_path):
    (one := tmp_path / "1.csv").write_text("t,v (mV),x,u\n0,7,1,5\n1,8,2,6")
    (two := tmp_path / "2.csv").write_text("u,x,t,v (mV)\n5,1,0,7\n6,2,1,8")
    data = read_trajectories([one, two], inputs="u, v")
    assert (data.states, data.inputs) == (("x",), ("u", "v"))
    assert [u.tolist() for u in data.input_values] == [[[5, 7], [6, 8]]] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"inputs": "w"}, "exactly one column must be 'w'"),
        ({"inputs": "u,u"}, "named twice"),
        ({"inputs": "x,u"}, "at least one state"),
        ({"inputs": "u", "states": "x,u"}, "as a state and as an input"),
        ({"inputs": "t"}, "time"),
    ],
)
def test_bad_inputs_are_refused(tmp_path, options, message):
    (path := tmp_path / "data.csv").write_text("t,x,u\n0,1,5\n1,2,6\n2,4,5")
    with pytest.raises(BadInput, match=message):
        ands.learn(path, **options)
