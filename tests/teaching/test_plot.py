import pickle
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from oracles.command import EXAMPLES
from oracles.portraits import network, ring

from ands_symbolic import BadInput, Pair, Representation, load, loads, plot
from ands_symbolic.formats.pictures import render
from ands_symbolic.teaching.figures import FIGURES, figure
from ands_symbolic.teaching.plot import save_figure

pytestmark = pytest.mark.filterwarnings("error")


def drawn(picture, label):
    lines = [line for axes in picture.axes for line in axes.lines]
    return [line.get_xydata() for line in lines if line.get_label().startswith(label)]


def labels(picture):
    return {text.get_text() for legend in picture.legends for text in legend.get_texts()}


def test_the_plane_shows_true_nullclines_trajectories_and_equilibria():
    settings = dict(matplotlib.rcParams)
    picture = plot(Representation([[0, 2, 1], [0, 0, 0]]), ["1,2"], box="-4:4", time=1)
    [path] = drawn(picture, "trajectory")
    assert path[-1, 1] == pytest.approx(2 / np.e, abs=1e-6)
    x, y = np.vstack(drawn(picture, "nullcline x₁")).T
    assert abs(2 * np.tanh(x) + np.tanh(y) - x).max() < 1e-3
    assert abs(np.vstack(drawn(picture, "nullcline x₂"))[:, 1]).max() < 1e-9
    assert np.vstack(drawn(picture, "stable"))[:, 0] == pytest.approx([-1.915008, 1.915008])
    assert len(drawn(picture, "saddle")) == 1
    assert picture.canvas.manager is None and dict(matplotlib.rcParams) == settings


def test_a_pair_is_drawn_from_its_whole_network():
    picture = plot(load(EXAMPLES / "example2.json"), "0,1", time=1)
    [path] = drawn(picture, "visible trajectory")
    assert path[-1] == pytest.approx([0.3243624624, 1 / np.e], abs=1e-6)


@pytest.mark.parametrize(
    ("model", "options", "label"),
    [
        (Representation([[0, 2]]), {}, "source"),
        (Representation([[0, 1]]), {"starts": 1}, "non-hyperbolic equilibrium"),
        (
            Representation([["sqrt(2) - atanh(sqrt(1/2))", 2]]),
            {"starts": 1},
            "possibly a degenerate equilibrium",
        ),
        (Representation([[0, 0]], tau="inf"), {}, "trajectory"),
        (Representation([[1, 0]], L=[[1]]), {"starts": [0, "1/2"], "time": -2}, "source"),
        (Pair([[0, 0, 1], [0, 0, 0]], h=["log(x1)"]), {}, "velocity x₁′ at t = 0"),
        (ring(2), {"starts": [1, 1, 1], "time": 9}, "non-hyperbolic equilibrium"),
        (ring(), {"starts": [], "nullclines": True}, "nullcline x₃′ = 0"),
        (network(2, 4), {"starts": np.ones((2, 4)), "states": "x4,x2"}, "trajectory"),
        (network(2, 4), {"starts": "1,1,1,1", "states": ["x3"]}, "trajectory"),
        (loads("x' = tanh(y) - 1/2\ny' = tanh(x)"), {"starts": "0,0"}, "saddle"),
    ],
)
def test_each_kind_of_model_renders(model, options, label):
    picture = plot(model, **options)
    assert label in labels(picture)
    assert render(picture, "png", dpi=20).startswith(b"\x89PNG")


def test_users_words_stay_text_in_every_format(tmp_path):
    title = r"$\notacommand{$ </svg> --> & $x$"
    picture = plot(loads("a_b_c' = -a_b_c"), "1", title=title)
    for ending, start in {"PNG": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}.items():
        save_figure(picture, tmp_path / f"a.{ending}")
        assert (tmp_path / f"a.{ending}").read_bytes().startswith(start)
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    copy = pickle.loads(pickle.dumps(picture))
    assert (copy.get_suptitle(), copy.axes[0].get_xlabel()) == (title, "a_b_c")


@pytest.mark.parametrize(
    ("equation", "low", "high"),
    [
        ("x' = -x + sigmoid(16x - 8)", 0, 1),
        ("x' = -x + 0.002 tanh(1000x)", -0.002, 0.002),
        ("x' = -x - 60 + 20 tanh(x/10 + 6)", -80, -40),
    ],
)
def test_the_window_fits_the_scale_of_the_model(equation, low, high):
    left, right = plot(loads(equation)).axes[0].get_xlim()
    assert left < low < high < right and right - left < 1.6 * (high - low)


def test_a_picture_that_fails_leaves_the_old_file(tmp_path):
    picture, path = plot(Representation([[0, 2]]), []), tmp_path / "a.svg"
    picture.text(0, 0, r"$\notacommand$")
    path.write_text("old")
    with pytest.raises(ValueError, match="notacommand"):
        save_figure(picture, path)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "options",
    [
        {"states": "x1,x1"},
        {"states": "y"},
        {"states": "x1,x2", "nullclines": True},
        {"box": "0:0"},
        {"time": 0},
        {"starts": ["1,2"]},
        {"starts": [[0, 0, 0]] * 1001},
    ],
)
def test_bad_input(options):
    with pytest.raises(BadInput):
        plot(ring(), **options)


def test_the_thesis_figures_show_what_is_proved():
    pictures = {number: figure(number) for number in FIGURES}
    [[where]] = drawn(pictures[1], "self-intersection")
    assert where == pytest.approx([-0.008436, -0.037306], abs=1e-5)
    assert "45.6°" in {text.get_text() for text in pictures[5].axes[0].texts}
    assert [len(drawn(pictures[7], f"dim V = {k}")) for k in (2, 3)] == [8, 4]
    assert "limit cycle, period 16.29" in labels(pictures[8])
    assert all(render(picture, "png", dpi=20) for picture in pictures.values())
    with pytest.raises(BadInput):
        figure(2)
