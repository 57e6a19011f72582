"""Every reader meets damaged input with an answer or a clear error, and never with a fault.

Each case has its own seed. Set ANDS_FUZZ to a factor, such as 100, for that many times the runs.
"""

import json
import os
import random
import shlex
import signal
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from oracles.command import EXAMPLES, ROOT, ands
from oracles.damage import damaged
from oracles.typos import MARKUP, mistyped

from ands_symbolic import BadInput, Undecided, decide, disguise, equilibria, load, loads, save
from ands_symbolic.fields.zeros import units
from ands_symbolic.formats.trajectories import read_trajectories
from ands_symbolic.teaching.classroom import lesson
from ands_symbolic.teaching.classroom.roster import Roster, attempts
from ands_symbolic.teaching.classroom.worker import Answering
from ands_symbolic.teaching.tutor.course import thesis_course

pytestmark = pytest.mark.counted_time(0.01)

FILES = {
    "smooth.ands": "input u\ng(z) = 2*silu(z)\nx' = -x*y + sin(t)/2 + g(x) + u(t)\n"
    "y' = -y^3 + sqrt(2 + x)\nreadout z = x + 3*y\n",
    "surds.ands": "x' = -x + sqrt(2)*tanh(sqrt(3)*x + 1) + (1 + sqrt(5))/2\n",
    "sparse.json": '{"format": 3, "Wv": {"shape": [2, 3], "entries": [[0, 2, "1/2"], [1, 1, -1]]}}',
    "lines.json": '{"format": 2, "equations": ["x\' = -2*x^3 + sin(t)", "readout z = 2*x"]}',
    "driven.ands": "x' = -x + tanh(x)/2 + u\n",
    "sink.ands": "x' = -x + tanh(x)/2\n",
    "moved.ands": "x' = -x + tanh(2x)/4\n",
    "starts.csv": "x\n0.5\n-1\n4e-1\n",
    "inputs.csv": "t,u\n0,1\n0.05,-0.25\n2,0\n",
    "data.csv": "t,x,u\n" + "".join(f"{k / 10},{0.9**k:.5f},{k // 6}\n" for k in range(12)),
    "claims.md": "# A *note* on $x^2$\n\n```ands mu\nx' = -x + 2 tanh(2x)\n```\n\n"
    "```claim\nminimal(mu) and 1 < 2\n```\n",
    "lemma.md": "```lemma one\nLet x be a real number. Then x + 2 > x.\n```\n\n"
    "```proof\nWe have x + 1 > x. Hence x + 2 > x.\n```\n",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


def runs(count, seed):
    rng = random.Random(seed)
    return [rng] * (count * int(os.environ.get("ANDS_FUZZ", "1")))


def survived(*words):
    outcome = ands(*words, "--timeout", 20)  # 2,000 looks at the clock
    assert outcome.status in (0, 1, 2, 3), outcome.err
    assert not {"\x1b", "\u202e"} & set(outcome.out + outcome.err)
    return outcome


def assert_is_refused_or_can_be_saved(name, rng):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # notes on how the file was read
        try:
            model = load(name)
        except (BadInput, Undecided):
            return
        save(model, saved := "saved" + rng.choice([".ands", ".json", ".npz"]))
        assert load(saved) == model


@pytest.mark.parametrize("name", ["smooth.ands", "surds.ands", "sparse.json", "lines.json"])
def test_model_files(name):
    load(name)
    for rng in runs(40, name):
        Path(name).write_text(mistyped(FILES[name], rng), encoding="utf-8")
        assert_is_refused_or_can_be_saved(name, rng)


def test_sparse_archives():
    for rng in runs(30, "npz"):
        arrays = {"Wv.shape": np.array([2, 3]), "Wv.entries": np.array([[0, 2, 0.5], [1, 1, -1]])}
        array = rng.choice(list(arrays.values()))
        array.flat[rng.randrange(array.size)] = rng.choice([-1, 0, 1, 2, 10**9])
        np.savez("sparse.npz", **arrays)
        assert_is_refused_or_can_be_saved("sparse.npz", rng)


def test_onnx_files():
    pytest.importorskip("onnx")
    exported = sorted((ROOT / "tests/formats/onnx/exported").glob("*.onnx"))
    for rng in runs(40, "onnx"):
        content = bytearray(rng.choice(exported).read_bytes())
        content[rng.randrange(len(content))] = rng.randrange(256)
        Path("graph.onnx").write_bytes(content)
        assert_is_refused_or_can_be_saved("graph.onnx", rng)


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("starts.csv", "flow sink.ands --to 0.1 --starts"),
        ("inputs.csv", "flow driven.ands --from 0 --to 0.1 --input"),
        ("data.csv", "learn --inputs u --hidden 0"),
        ("claims.md", "report -o page.html"),
        ("lemma.md", "verify"),
    ],
)
def test_other_files(name, command):
    assert ands(*command.split(), name).status == 0
    for rng in runs(8, name):
        Path(name).write_text(mistyped(FILES[name], rng), encoding="utf-8")
        survived(*command.split(), name)
        assert not any(MARKUP in page.read_text("utf-8") for page in Path().glob("*.html"))


def test_trajectories_with_inputs_are_read_in_any_layout():
    times, x, u = np.arange(6) / 4, np.arange(6) ** 2 / 8, np.arange(6) // 3 - 0.5
    for rng in runs(30, "layout"):
        columns = {"t": times, "x": x, "u (mA)": u, "w": -u, "trial": [7] * 6, "note": "abcdef"}
        names, step = rng.sample(list(columns), len(columns)), rng.choice([1, -1])
        rows = [names, *zip(*(map(str, columns[name][::step]) for name in names), strict=True)]
        text = "\n".join(map((mark := rng.choice(",;\t|")).join, rows))
        text = text.replace(".", ",") if mark != "," and rng.random() < 0.5 else text
        Path("data.csv").write_text(text, encoding="utf-8")
        data = read_trajectories("data.csv", inputs="w,u")
        assert (data.states, data.inputs) == (("x",), ("w", "u"))
        read = np.column_stack([*data.times, *data.values, *data.input_values])
        assert read.tolist() == np.column_stack([times, x, -u, u]).tolist()

        # A slip may lose the row that it is in, but must not move a number to another place.
        Path("data.csv").write_text(mistyped(text, rng), encoding="utf-8")
        with suppress(BadInput):
            data = read_trajectories("data.csv", states="x", inputs="w,u")
            slipped = np.column_stack(
                list(map(np.concatenate, (data.times, data.values, data.input_values)))
            )
            assert len({*map(tuple, slipped)} - {*map(tuple, read)}) <= 1
            assert len(slipped) >= len(read) - 1


@pytest.mark.parametrize(
    "command",
    [
        "flow driven.ands --from 1 --to 0.1 --input 'u=1 until 0.05, sin(t)' --readout z=x^2",
        "reach driven.ands --from 0:0.1 --to 0.1 --input u=-1:1 --avoid 'x > 2 or x^2 >= 9'",
        "reach driven.ands --from 0:0.1 --to 0.1 --set u=-1:1 --end-in '-2 < x < 2'",
        "bifurcations driven.ands --vary u=-1:1 --box -5:5",
        "equiv sink.ands moved.ands --up-to coordinates --box -1:1 --error 0.5",
    ],
)
def test_options(command):
    clean = shlex.split(command)
    assert ands(*clean).status == 0
    values = [k + 1 for k, word in enumerate(clean) if word.startswith("--")]
    for rng in runs(10, command):
        words, k = clean.copy(), rng.choice(values)
        words[k] = mistyped(words[k], rng)
        survived(*words)


@pytest.mark.parametrize(
    "claim",
    [
        "forall(0 < a <= 1, implies(a != 1/2, a^2 < 2))",
        "equivalent(apply(change(P=2, q=1, n=1), mu), transformed(mu, P=[[2]], q=1))",
        "field(mu, 1)[1] ≈ -0.62 and count(group(2)) == 8",
    ],
)
def test_claims(claim):
    models = {"mu": load("sink.ands")}
    assert decide(claim, models).status == "proved"
    for rng in runs(25, claim):
        with suppress(BadInput):
            json.dumps(decide(mistyped(claim, rng), models, timeout=2).to_json())


@pytest.mark.parametrize(
    "command",
    [
        "equiv sink.ands moved.ands --up-to coordinates",
        "equiv sink.ands moved.ands --box -1:1 --error 0.5",
        "symmetries sink.ands",
        "identify sink.ands --from 1",
        "equilibria sink.ands",
        "converges sink.ands",
        "bifurcations driven.ands --vary u=-1:1",
        "reach sink.ands --from 0:0.1 --to 0.1 --avoid x>2",
        "cycle driven.ands --from 0 --input u=sin(9*t)",
        f"nds {shlex.quote(str(EXAMPLES / 'cancelling_pair.json'))}",
    ],
    ids=lambda command: command.split()[0],
)
def test_certificates_and_their_exports(command):
    """That damage never makes a false claim pass is tested beside each checker."""
    assert ands(*shlex.split(command), "--certificate", "clean.json").status == 0
    clean = Path("clean.json").read_text(encoding="utf-8")
    for rng in runs(6, command.split()[0]):
        text = rng.choice([mistyped(clean, rng), json.dumps(damaged(json.loads(clean), rng))])
        Path("damaged.json").write_text(text, encoding="utf-8")
        survived("check", "damaged.json", "--export", "proof" + rng.choice([".py", ".v", ".tex"]))


def test_answers_and_progress_of_students():
    answering, progress = Answering(thesis_course(), lambda: None), Path("progress.json")

    def act(do, text, position=""):
        request = {"do": do, "text": text, "position": position}
        view = answering.answer(request | {"progress": str(progress), "log": "."})
        assert MARKUP not in view["reply"] + view["stage"]
        return view["position"]

    position = act("move", "next", act("go", "prop-4.4/read"))
    clean = progress.read_text(encoding="utf-8")
    for rng in runs(10, "tutor"):
        progress.write_text(clean, encoding="utf-8")
        act("answer", mistyped("c = -2, d = -3", rng), position)
        progress.write_text(
            json.dumps(damaged(json.loads(progress.read_bytes()) | {"verdict": "proved"}, rng))
        )
        act("move", rng.choice(list(lesson.MOVES)), act("go", ""))


@pytest.mark.parametrize("name", ["class.json", "student.json", "answers.jsonl"])
def test_class_folders(name):
    folder = Roster(Path("class"), Path("own.json")).join("Ada").folder
    (folder / "answers.jsonl").write_text('{"time": "0"}', encoding="utf-8")
    [path] = Path("class").rglob(name)
    clean = path.read_text(encoding="utf-8")
    for text in ["[" * 100_000, *(mistyped(clean, rng) for rng in runs(20, name))]:
        path.write_text(text, encoding="utf-8")
        assert attempts(folder) == []
        with suppress(BadInput):
            assert len(Roster(Path("class"), Path("own.json")).students) == 1


# What fuzzing has found.


@pytest.mark.parametrize(
    ("weight", "start"), [("exp(-exp(30))", "1"), ("1", "exp(-exp(30))"), ("1", "exp(exp(30))")]
)
def test_a_number_that_no_memory_holds_as_a_fraction_does_not_end_the_process(weight, start):
    Path("far.ands").write_text(f"x' = -x + {weight}*tanh(x)", encoding="utf-8")
    assert survived("flow", "far.ands", "--from", start, "--to", 1).status == 3


@pytest.mark.parametrize(
    ("claim", "complaint"),
    [
        ("minimal(transformed(mu, P=A(mu)))", "a square matrix"),
        ("minimal(apply(change(n=1e30), mu))", "which is the limit"),
    ],
)
def test_a_change_that_is_empty_or_huge_is_refused(claim, complaint):
    with pytest.raises(BadInput, match=complaint):
        decide(claim, {"mu": loads("x' = -x")})


def test_the_limit_on_samples_is_for_all_starts_together():
    outcome = survived("flow", "sink.ands", "--starts", "starts.csv", "--to", 1, "--samples", 10**6)
    assert outcome.status == 2
    assert "for each of 3 starts" in outcome.err


def test_a_huge_range_gives_no_warning_from_numpy():
    words = "reach driven.ands --from 0:0.1 --to 1 --set u=-1e155:1 --avoid x>3"
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        assert survived(*words.split()).status in (0, 3)


def test_weights_whose_products_overflow_are_not_matched():
    for name, weight in [("huge.ands", "1e308"), ("small.ands", "0.1")]:
        text = f"x' = -x + tanh(y) + 1\ny' = -2y + {weight}*tanh(x + 2y)"
        Path(name).write_text(text, encoding="utf-8")
    words = "equiv huge.ands small.ands --up-to coordinates --box -1:1 --error 0.1"
    assert survived(*words.split()).status == 3


def test_a_short_file_of_a_vast_model_is_not_disguised_by_a_change():
    model = loads('{"format": 3, "Wv": {"shape": [4000, 4001], "entries": []}}')
    with pytest.raises(BadInput, match="which is the limit"):
        disguise(model, up_to="time")


@pytest.mark.counted_time(0)
def test_equilibria_are_found_without_a_matrix_of_all_pairs_of_very_many_units(monkeypatch):
    monkeypatch.setattr(units, "MAX_ENTRIES", 3)
    monkeypatch.setattr(units, "solved", lambda *_: pytest.fail("the matrix is being formed"))
    found = equilibria(loads("x' = -x + tanh(x) + tanh(2x)"))
    assert (found.status, len(found.equilibria)) == ("proved", 3)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="this system has no alarm")
@pytest.mark.counted_time(0)
def test_a_command_that_its_alarm_stops_early_is_unknown(monkeypatch):
    monkeypatch.setattr(
        "ands_symbolic.cli.commands.flow.load_driven",
        lambda *_: signal.raise_signal(signal.SIGALRM),
    )
    assert survived("flow", "sink.ands", "--from", 1, "--to", 1).status == 3


def test_a_second_alarm_lets_a_command_finish_stopping(monkeypatch):
    finished = []

    def slow_to_stop(*_):
        try:
            signal.raise_signal(signal.SIGALRM)
        finally:
            signal.raise_signal(signal.SIGALRM)
            finished.append(True)

    monkeypatch.setattr("ands_symbolic.cli.commands.flow.load_driven", slow_to_stop)
    assert survived("flow", "sink.ands", "--from", 1, "--to", 1).status == 3
    assert finished and signal.getitimer(signal.ITIMER_REAL) == (0, 0)


def test_a_time_that_needs_more_precision_than_memory_holds_is_unknown():
    pair = EXAMPLES / "example2.json"
    assert survived("crossing", pair, "--from", "0,1", "--restart", "exp(exp(30))").status == 3


@pytest.mark.parametrize("form", [(), ("--json",)])
def test_a_long_listing_of_an_orbit_keeps_to_its_limits(form):
    Path("wide.ands").write_text("x' = -x" + "".join(f" + tanh({k}x)" for k in range(2, 12)))
    assert survived("orbit", "wide.ands", "--limit", 10**30, *form).status == 2
    assert survived("orbit", "wide.ands", "--limit", 10**6, *form).status == 3
