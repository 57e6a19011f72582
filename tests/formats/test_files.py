import io
import json
import os
import re
import zipfile
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st
from oracles.command import EXAMPLES

from ands_symbolic import BadInput, Pair, Representation, load, loads, save
from ands_symbolic.formats import disk
from ands_symbolic.formats.arrays import from_npz, to_npz
from ands_symbolic.formats.equations import to_equations
from ands_symbolic.formats.jsontext import json_text
from ands_symbolic.formats.matrices import from_json, to_json

ENDINGS = [".json", ".npz", ".ands", ".txt"]
ROUND_TRIPS = {
    "json": lambda mu: loads(json_text(to_json(mu))),
    "npz": lambda mu: from_npz(to_npz(mu)),
    "equations": lambda mu: loads(to_equations(mu)),
}
entries = st.sampled_from([0, 0, 1, -1]) | st.fractions(-9, 9, max_denominator=100)
formulas = st.sampled_from(
    [
        "a",
        "-a",
        "1 - a",
        "1/b",
        "(a+1)/(b-2)",
        "t",
        "u1",
        "x_1",
        "X*A",
        "e^2",
        "gain/gain",
        "tanhx1",
        "x1dot",
        "sqrt(2)",
        "tanh(1)",
        "log(c)",
        "2e-30",
    ]
)


@st.composite
def models(draw):
    n = draw(st.integers(1, 3))
    entry = draw(st.sampled_from([entries, entries | formulas]))

    def rows(count, width):
        return [[draw(entry) for _ in range(width)] for _ in range(count)]

    A = rows(draw(st.integers(0, 3)), n + 1)
    A += A[: draw(st.integers(0, 1))]
    taus = st.sampled_from([1, "5/2", "tau", "2*tau", "inf"])
    leak = draw(st.sampled_from(["one", "each", "L"]))
    return Representation(
        rows(n, 1 + n + len(A)),
        A,
        {"one": draw(taus), "each": [draw(taus) for _ in range(n)], "L": None}[leak],
        L=rows(n, n) if leak == "L" else None,
        activation=draw(st.sampled_from(["tanh", "logistic"])),
        states=draw(st.sampled_from([None, ["x2", "x1", "x3"][:n], ["θ", "d", "assume"][:n]])),
        assume=draw(st.sampled_from([(), "a > 0", "a <= k, k != 1"])),
        parameters=["x_1", "X", "a", "A", "e", "gain", "tanhx1"],
    )


@pytest.mark.parametrize("way", ROUND_TRIPS)
@given(models())
def test_models_round_trip(way, mu):
    back = ROUND_TRIPS[way](mu)
    assert (back, back.states, back.parameters) == (mu, mu.states, mu.parameters)
    assert set(map(str, back.assumptions)) >= set(map(str, mu.assumptions))


@pytest.mark.parametrize("way", ["json", "npz"])
@pytest.mark.parametrize("h", ["2*x1 - a", "1", "tanh(x1)^2", "x1/x1", "0*log(x1) + 0*sqrt(1-x1)"])
def test_pairs_round_trip(way, h):
    pair = Pair([[0, 0, "w"], [1, "1/3", 0]], h=[h], tau="tau", assume="w > 1")
    back = ROUND_TRIPS[way](pair)
    assert (back, set(back.h_domain)) == (pair, set(pair.h_domain))
    assert set(back.assumptions) == set(pair.assumptions)


@pytest.mark.parametrize("ending", ENDINGS)
def test_exact_weights_survive(ending, tmp_path):
    long = "7" * 5000
    mu = loads(f'{{"Wv": [["-9072/12245", 4678.0, {long}, 0.{long}]], "A": [[1e-400, 2], [0, 3]]}}')
    assert mu.rows[0] == (mpq(-9072, 12245), 4678, mpq(long), mpq(long) / 10**5000)
    assert mu.a[0][0] == mpq(1, 10**400)
    save(mu, tmp_path / f"m{ending}")
    assert load(tmp_path / f"m{ending}") == mu


def test_text_is_decimal_and_arrays_are_binary(tmp_path):
    Wv, A = [[0, 0, 0.1, 0.2, -0.3]], [[1, 2]] * 3
    assert sum(loads(json.dumps({"Wv": Wv, "A": A})).rows[0]) == 0
    np.savez(tmp_path / "m.npz", Wv=Wv, A=A, tau=np.float32(0.1), activation="logistic")
    mu = load(tmp_path / "m.npz")
    assert sum(mu.rows[0]) == mpq(1, 2**55)
    assert (mu.taus, mu.activation) == ((mpq(13421773, 2**27),), "logistic")
    save(mu, tmp_path / "again.npz")
    with np.load(tmp_path / "again.npz") as archive:
        assert archive["Wv"].tolist() == Wv


def test_a_bare_w_has_no_hidden_units():
    mu = from_json({"W": [[0, "1/a"]], "tau": "inf"})
    assert (type(mu), mu.r, mu.taus, str(mu.assumptions[0])) == (
        Representation,
        0,
        (None,),
        "a != 0",
    )


@pytest.mark.parametrize("ending", [".json", ".npz", ".ands"])
def test_files_of_format_1_open(ending):
    mu = load(Path(__file__).parent / "format1" / f"model{ending}")
    Wv = [["1/3", 0, "w", "sqrt(2)"], [0, -1, 0, "0.1"]]
    assert mu == Representation(Wv, [[0.5, 2, -3]], ["tau", "inf"], activation="logistic")
    assert mu.states == ("v", "θ")
    assert set(map(str, mu.assumptions)) == {"tau > 0", "w < 1"}


@pytest.mark.parametrize("ending", [".json", ".npz"])
def test_pairs_of_format_1_open(ending):
    pair = load(Path(__file__).parent / "format1" / f"pair{ending}")
    assert pair == Pair([[0, 0, 1], [0.25, 1, 0]], h=["tanh(x1)"], tau=2)


def test_published_networks():
    assert load(EXAMPLES / "beer_oscillator.ands").field([mpq(11, 4), mpq(7, 4)]) == (0, 0)
    assert load(EXAMPLES / "beer_chaotic.ands").taus == (1, mpq(5, 2), 1)
    gaps = {(d.i, d.j): -d.gap for d in load(EXAMPLES / "arch.json").defects()}
    biases = map(Fraction, ["-7.5649e-11", "1.34708e-10", "-6.24925e-12"])
    assert gaps == {(i, 0): b for i, b in enumerate(biases, 3)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"Wv": [[0, 1], [0]]}', "Wv: row 2 has 1 entries"),
        ('{"Wv": [[0, 1, 2]]}', "Wv has rows of 3 entries"),
        ('{"Wv": [[0, 1, 2]], "A": [[1]]}', "A has rows of 1"),
        ('{"W": [[0, 1, 2]]}', "W has 1 rows of 3"),
        ('{"Wv": [0, 1]}', "Wv, row 1 must be a list"),
        ('{"Wv": []}', "no rows"),
        ('{"Wv": [[0, true]]}', "row 1, entry 2"),
        ('{"Wv": [[0, null]]}', "row 1, entry 2"),
        ('{"Wv": [[0, NaN]]}', "row 1, entry 2: column 1: NaN is not a real number"),
        ('{"Wv": [[0, -Infinity]]}', "not a real number"),
        ('{"Wv": [[0, 1e999999999]]}', "limit"),
        ('{"Wv": [[0, "thanh(1)"]]}', "did you mean tanh"),
        ('{"Wv": [[0, "1/(sqrt(2)^2 - 2)"]]}', "division by zero"),
        ('{"Wv": [[0, 1]], "tau": 0}', "tau must be positive"),
        ('{"Wv": [[0, 1]], "tau": -1}', "tau must be positive"),
        ('{"Wv": [[0, 1]], "tau": null}', '"tau" is null'),
        ('{"Wv": [[0, 1]], "tau": 1, "L": [[1]]}', "both tau and L"),
        ('{"Wv": [[0, 1]], "tau": 1, "tau": 2}', "'tau' is given twice"),
        ('{"wv": [[0, 1]]}', 'did you mean "Wv"'),
        ('{"Wv": [[0, 1]], "format": 2, "new": 1}', "upgrade"),
        ('{"Wv": [[0, 1]], "format": true}', '"format" is True'),
        ('{"Wv": [[0, 1]], "activation": "relu"}', "activation must be"),
        ('{"Wv": [[0, 1]], "states": ["a b"]}', "cannot be a name"),
        ('{"Wv": [[0, 1]], "assume": "a"}', "compares nothing"),
        ('{"Wv": [[0, 1]], "W": [[0, 1]]}', "give either"),
        ('{"Wv": [[0, 1]], "h": [1]}', "goes with the full matrix"),
        ('{"W": [[0, 1, 1], [0, 1, 1]], "h": [1], "A": [[0, 1]]}', "not both"),
        ('{"kind": "equiv", "verdict": "proved"}', "ands check"),
        ("[[0, 1]]", "an object with keys"),
        ('{"Wv": [[0, 1],]}', "remove the comma"),
        ('{"Wv": [[0, 1]],\n}', "remove the comma"),
        ("{'Wv': [[0, 1]]}", "line 1, column 2: this is not valid JSON: put keys"),
        ('{"Wv": [[0, 1/3]]}', "put a fraction in quotes"),
        ('{"Wv": [[0, −1]]}', "minus sign"),
        ('{"Wv": [[0, 1]]', "ends too soon"),
        ('{"Wv": ' + "[" * 200_000, "nested too deeply"),
        ('{"Wv": [[0, 1]], "assume": ' + "[" * 700 + "]" * 700 + "}", '"assume" must be'),
        ("", "this is empty"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_json(text, message, tmp_path):
    path = tmp_path / "m.json"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(BadInput, match=f"^{re.escape(str(path))}: .*{re.escape(message)}"):
        load(path)


def archive(**arrays):
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()


class Trap:
    def __reduce__(self):
        return pytest.fail, ("an archive was unpickled",)


def claiming(shape, descr):
    header, buffer = io.BytesIO(), io.BytesIO()
    description = {"shape": shape, "fortran_order": False, "descr": descr}
    np.lib.format.write_array_header_1_0(header, description)
    with zipfile.ZipFile(buffer, "w") as file:
        file.writestr("Wv.npy", header.getvalue())
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (archive(Wv=np.array([[Trap()]])), "never unpickled"),
        (archive(Wv=[[0, np.nan]]), "row 1, entry 2"),
        (archive(Wv=[[0, 1j]]), "complex"),
        (archive(Wv=np.zeros((1, 2, 2))), "row 1, entry 1"),
        (archive(arr_0=[[0, 1]]), "unknown key 'arr_0'"),
        (archive(Wv=[[0, 1]])[:-30], "not a readable"),
        (archive(Wv=np.full((1, 2), 2**31, "<u4").view("<U1")), "not a readable"),
        (b"", "not a readable"),
        (claiming((10**3, 10**3), "<f8"), "not a readable"),
        (claiming((10**9, 10**9), "<f8"), "limit"),
        (claiming((10**12, 0), "<f8"), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_archives(data, message):
    with pytest.raises(BadInput, match=message):
        from_npz(data)


def test_files_that_cannot_be_read(tmp_path, monkeypatch):
    (tmp_path / "wide.ands").write_text("x' = 1", encoding="utf-16")
    (tmp_path / "large.ands").write_text("x' = 1" + " " * 2000)
    (tmp_path / "packed.npz").write_bytes(archive(Wv=np.zeros((1, 5000))))
    monkeypatch.setattr(disk, "MAX_FILE_BYTES", 1000)
    for name, message in {
        "missing.json": "no such file",
        "": "a folder",
        "wide.ands": "line 1 is not UTF-8",
        "large.ands": "limit",
        "packed.npz": "limit",
        "net.pt": "pickle",
    }.items():
        with pytest.raises(BadInput, match=message):
            load(tmp_path / name)


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "m.ands"
    path.write_text("old")
    with pytest.raises(BadInput, match=r"save it as \.json"):
        save(load(EXAMPLES / "example1.json"), path)
    for name, message in {"m.csv": "ending", "nowhere/m.json": "no folder"}.items():
        with pytest.raises(BadInput, match=message):
            save(Representation([[0, 1]]), tmp_path / name)

    def interrupted(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupted)
    with pytest.raises(KeyboardInterrupt):
        save(Representation([[0, 1]]), path)
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("m.ands", "old")]


def test_saving_keeps_links_and_permissions(tmp_path):
    path, link = tmp_path / "m.json", tmp_path / "link.json"
    path.touch(0o600)
    link.symlink_to(path)
    save(Representation([[0, 1]]), link)
    assert (link.is_symlink(), path.stat().st_mode & 0o777, load(path).n) == (True, 0o600, 1)


def test_an_archive_of_one_scipy_matrix_is_named_as_such(tmp_path):
    from scipy import sparse

    sparse.save_npz(tmp_path / "weights.npz", sparse.csr_array([[0.0, 2.0]]))
    with pytest.raises(BadInput, match="load_npz"):
        load(tmp_path / "weights.npz")
