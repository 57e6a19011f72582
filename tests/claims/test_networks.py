"""Claims about all networks of a size: proved with letters, refuted by search, or unknown."""

import json

import pytest

from ands_symbolic import BadInput, counterexample, equilibria, flow, load, minimal
from ands_symbolic.claims import searching
from ands_symbolic.claims.decision import decide
from ands_symbolic.cli.app import run
from ands_symbolic.search.screening import RoughEquilibria


def for_all(body, n=1, r=1):
    return f"forall(m in networks(n={n}, r={r}), {body})"


@pytest.fixture
def few_tries(monkeypatch):
    monkeypatch.setattr(searching, "TRIES", 30)


def test_one_hidden_unit_can_give_five_equilibria(tmp_path, capsys):
    claim, path = for_all("count(equilibria(m)) <= 3"), tmp_path / "w.ands"
    assert run(["counterexample", claim, "-o", str(path), "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["models"].keys() == {"m"}
    witness = load(path)
    assert len(equilibria(witness).equilibria) == 5
    assert all(x.denominator == 1 for row in witness.w + witness.a for x in row)


def test_an_algebraic_claim_is_decided_with_letters(monkeypatch):
    monkeypatch.delattr(searching, "searched")
    assert decide(for_all("equivalent(m, apply(sigma(1, 2), m))", r=2)).status == "proved"
    assert minimal(counterexample(for_all("minimal(m)")).models["m"]).status == "refuted"


def test_exists_is_proved_by_the_same_search():
    found = decide("exists(m in networks(n=1, r=0), 2.5 < flow(m, 0, 1) < 2.6)")
    assert found.status == "proved"
    assert 2.5 < float(flow(found.models["m"], [0], 1).enclosures[0]) < 2.6


@pytest.mark.parametrize(
    "body",
    [
        "count(equilibria(m)) >= 1",
        "count(equilibria(m)) <= 5",
        "flow(m, 0, 1) < flow(m, 1, 1)",
        "count(equilibria(m)) == count(equilibria(reduce(m)))",
    ],
)
@pytest.mark.counted_time(0.001)
def test_finding_none_is_unknown(few_tries, body):
    found = decide(for_all(body), timeout=3)
    assert found.status == "unknown"
    assert "not a proof" in found.reason


def test_a_wrong_estimate_refutes_nothing(few_tries, monkeypatch):
    import numpy as np

    seven = RoughEquilibria(np.arange(7.0)[:, None], (0,) * 7, 0.5)
    monkeypatch.setattr(searching, "rough_equilibria", lambda _: seven)
    assert decide(for_all("count(equilibria(m)) <= 5"), timeout=1).status == "unknown"


@pytest.mark.parametrize(("n", "r", "most"), [(1, 0, 0), (1, 2, 2), (2, 0, 3), (2, 1, 1)])
def test_a_witness_fails_by_the_direct_call(n, r, most):
    found = decide(for_all(f"count(equilibria(m)) <= {most}", n, r))
    witness = found.models["m"]
    assert (found.status, witness.n, witness.r) == ("refuted", n, r)
    assert len(equilibria(witness).equilibria) > most


def test_sizes_belong_in_the_text_of_a_claim():
    with pytest.raises(BadInput, match="in its text"):
        counterexample(for_all("minimal(m)"), visible=2)


def test_a_claim_about_the_reduced_model_is_searched():
    found = decide(for_all("hidden_units(reduce(m)) == 1"))
    assert minimal(found.models["m"]).status == "refuted"


def test_a_witness_from_algebra_is_shrunk_too():
    witness = decide(for_all("minimal(m)", n=2, r=2)).models["m"]
    assert not any(map(any, witness.w + witness.a))


def test_a_term_without_a_value_is_named(few_tries):
    assert "numbered from 1 to 1" in decide(for_all("flow(m, 0, 1)[2] > 0")).reason
