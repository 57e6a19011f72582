"""A sparse model gets the answers of its dense twin, at a size that no dense one could have."""

import json
import random

import numpy as np
import pytest
from scipy import sparse

import ands_symbolic as ands
from ands_symbolic import BadInput, Representation
from ands_symbolic.claims.decision import decide
from ands_symbolic.exact import vectors
from ands_symbolic.exact.sparse import Sparse
from ands_symbolic.fields import merging
from ands_symbolic.formats.matrices import to_json
from ands_symbolic.model.fingerprint import fingerprint


def ring(n, more=""):
    lines = (
        f"x{i}' = -x{i} + 2*tanh(x{(i - 1) % n}) + tanh(x{i} - 3*x{(i + 1) % n} + 1)"
        for i in range(n)
    )
    return "\n".join(lines) + more


def scattered(seed):
    """Two spellings of few units in 70 states, in which every operation is likely to apply."""
    chance, g = random.Random(seed), ["tanh", "sigmoid"][seed % 2]
    arguments = ["x1", "-x1", "1*x2", "x3 - x69", "x69 - x3", "0*x1 + 1", "sqrt(2)*x5 + 1", "2*x0"]
    weights = ["1", "-1", "1/2", "sqrt(3)", "0"]
    sides = [[f"-x{i}"] for i in range(70)]
    for _ in range(12):
        term = f"{chance.choice(weights)}*{g}({chance.choice(arguments)})"
        sides[chance.choice([0, 1, 69])].append(chance.choice([term, term, "x7/3"]))
    lines = [f"x{i}' = " + " + ".join(f"({x})" for x in side) for i, side in enumerate(sides)]
    return "\n".join(lines), "\n".join(reversed(lines))


def answers(texts):
    mu, nu = map(ands.loads, texts)
    near = ands.loads(texts[1] + " + x3/7")
    verdicts = [
        ands.equivalent(mu, nu),
        ands.equivalent(mu, near),
        ands.equivalent(ands.reduce(nu).model, mu.with_tanh()),
        ands.minimal(mu),
        ands.minimal(ands.canonical(mu)),
        ands.reduce(nu),
    ]
    assert [v.status for v in verdicts[:3]] == ["proved", "refuted", "proved"]
    certificates = [json.loads(json.dumps(v.certificate())) for v in verdicts]
    checks = list(map(ands.check, certificates))
    assert {c.status for c in checks} == {"proved"}
    return type(mu.w[1]), [certificates, list(map(str, verdicts + checks)), str(mu), hash(mu)]


@pytest.mark.parametrize("seed", range(6))
def test_sparse_and_dense_vectors_give_the_same_answers(seed, monkeypatch):
    kind, found = answers(scattered(seed))
    monkeypatch.setattr(vectors, "SHORTEST_SPARSE", 10**9)
    assert (kind, answers(scattered(seed))) == (Sparse, (tuple, found))


def test_parameters_leave_a_model_sparse():
    mu = ands.loads(ring(70).replace("2*tanh", "a*tanh"))
    verdict = ands.equivalent(mu, ands.loads(ring(70)))
    assert (str(verdict.holds_when), ands.check(verdict.certificate()).status) == (
        "a = 2",
        "proved",
    )
    assert isinstance(ands.reduce(mu).model.w[1], Sparse)


def test_claims_read_the_entries():
    claim = "Wv(mu)[1][71] == 2 and A(mu)[1][3] == -3"
    assert decide(claim, {"mu": ands.loads(ring(70))}).status == "proved"


def test_equal_rows_are_one_class_however_each_is_stored():
    mu = ands.loads(ring(70, " + tanh(3*x1 - x0 - 1)"))
    mixed = mu.replace(a=(*mu.a[:-1], tuple(mu.a[-1])))
    assert ands.minimal(mixed).violations == ands.minimal(mu).violations != ()
    assert fingerprint(mixed) == fingerprint(mu)


def test_a_long_unit_of_zeros_is_its_own_flip():
    assert ands.orbit(Representation([[0] * 72] * 70, [[0] * 71])).size == 1


def test_a_ring_past_the_limit_on_entries():
    mu = ands.loads(ring(5_100))
    certificate = ands.minimal(mu).certificate()
    assert len(json.dumps(certificate)) < 200 * mu.n
    assert fingerprint(mu) in ands.check(certificate).claim
    near = mu.replace(w=(*mu.w[:-1], vectors.scaled(mu.w[-1], 2)))
    assert ands.within(mu, near, box="-1:1", error=1).status == "proved"
    for dense in (lambda: ands.to_numpy(mu), lambda: mu.Wv, lambda: ands.disguise(mu)):
        with pytest.raises(BadInput, match="zeros included"):
            dense()


def test_a_rounded_copy_is_close_with_more_units_than_are_compared_at_once(monkeypatch):
    monkeypatch.setattr(merging, "MAX_MERGED", 10)
    mu, nu = ands.loads(ring(70)), ands.loads(ring(70).replace("3*x", "3.000001*x"))
    assert ands.within(mu, nu, box="-1:1", error="1e-5").status == "proved"


@pytest.mark.parametrize(
    ("edit", "largest"),
    [
        (" + x5/4", 0.5),
        (" + tanh(x5)", np.tanh(2)),
        (" + tanh(x5 - x9)/2 + 1", np.tanh(3) / 2 + 1),
        (" + tanh(2*x5) - tanh(x5)", 0.300283),
        (" + sqrt(2)", 2**0.5),
    ],
)
def test_an_edit_is_measured_in_the_states_that_it_involves(edit, largest):
    mu, nu = ands.loads(ring(70)), ands.loads(ring(70, edit))
    close, apart = (ands.within(mu, nu, box="-1:2", error=f * largest) for f in (1.001, 0.999))
    assert (close.status, apart.status) == ("proved", "refuted")
    assert ands.check(close.certificate()).status == ands.check(apart.certificate()).status
    assert ands.check(close.certificate()).status == "proved"
    assert ands.check(close.certificate() | {"bound": f"{0.999 * largest}"}).status == "refuted"


def test_a_pruned_weight_leaves_its_unit_a_neighbour():
    text = ring(70)
    mu, nu = ands.loads(text), ands.loads(text.replace("+ 1)", "+ 1 + x33/10^9)"))
    assert ands.within(mu, nu, box="-1:1", error="1e-8").status == "proved"


@pytest.mark.parametrize("ending", ["json", "npz", "ands"])
def test_files_have_no_zeros(ending, tmp_path):
    mu, path = ands.loads(ring(510, " + sqrt(2)*x5")), tmp_path / f"ring.{ending}"
    ands.save(mu, path)
    assert path.stat().st_size < 200 * mu.n
    assert (ands.load(path), ands.load(path).states) == (mu, mu.states)
    assert (to_json(mu)["format"], to_json(ands.loads(ring(100)))["format"]) == (3, 1)


@pytest.mark.parametrize("kind", ["coo", "csr", "csc", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("dtype", [float, np.float32, np.int8])
def test_scipy_matrices_read_as_their_arrays_do(kind, dtype):
    values = np.array([0.1, 0.2, 0, -3, 100, 100]).astype(dtype)
    places = [0, 0, 5, 69, 9, 9], [3, 3, 5, 70, 0, 0]
    Wv = sparse.coo_array((values, places), shape=(70, 71)).asformat(kind)
    L = sparse.csr_matrix(Wv.tocsr()[:, 1:])
    assert Representation(Wv, L=L) == Representation(Wv.toarray(), L=L.toarray())


def test_a_sparse_matrix_as_typed():
    typed = '{"Wv": {"shape": [1.0, 2], "entries": [[0, 1.0, 0.1], [0, 0, "sqrt(2)"]]}}'
    assert ands.loads(typed) == Representation([["sqrt(2)", "1/10"]])


@pytest.mark.parametrize(
    ("Wv", "message"),
    [
        ({"shape": [1, 2], "entries": [[1, 1, 3]]}, "a row from 0 to 0"),
        ({"shape": [1, 2], "entries": [[0, -1, 3]]}, "a column from 0 to 1"),
        ({"shape": [1, 2], "entries": [[0, 0.5, 3]]}, "a column from 0 to 1"),
        ({"shape": [1, 2], "entries": [[0, True, 3]]}, "a column from 0 to 1"),
        ({"shape": [1, 2], "entries": [[0, 1]]}, "and a value"),
        ({"shape": [1, 2], "entries": [[0, 1, 3], [0, 1, 4]]}, "given twice"),
        ({"shape": [1, 2], "entries": [[0, 0, 1], [0, 1, "1/0"]]}, r"at \[0, 1\]"),
        ({"shape": [1, 2]}, "a sparse matrix such as"),
        ({"shape": [2], "entries": []}, "rows and columns"),
        ({"shape": [10**9, 10**9], "entries": []}, "the limit"),
    ],
)
def test_bad_sparse_matrices_are_refused(Wv, message):
    with pytest.raises(BadInput, match=message):
        ands.loads(json.dumps({"format": 3, "Wv": Wv}))


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int8])
def test_many_entries_at_one_place_add_up_to_the_last_bit_as_scipy_shows_them(dtype):
    chance = np.random.default_rng(0)
    values, columns = chance.uniform(-9, 9, 200).astype(dtype), chance.integers(0, 3, 200)
    for Wv in (
        sparse.coo_array((values, (chance.integers(0, 2, 200), columns))),
        sparse.csr_array((values, columns, [0, 100, 200])),
    ):
        assert Representation(Wv) == Representation(Wv.toarray())
        assert Wv.nnz == 200  # the caller's matrix is as it was


def test_a_list_is_extended_by_a_sparse_vector_as_by_a_tuple():
    entries = [1]
    entries += Sparse(3, (1,), (7,))
    assert entries == [1, 0, 7, 0]
