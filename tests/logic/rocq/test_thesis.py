"""What Rocq proves of the thesis' facts, and that it would not prove a false one."""

from dataclasses import replace

import pytest
from oracles.command import ROOT, ands
from oracles.rocq import copy_modules

from ands_symbolic import verify
from ands_symbolic.logic.claims import Formula
from ands_symbolic.logic.kernel import Kernel
from ands_symbolic.logic.outside import Confirmed, assumptions
from ands_symbolic.logic.rocq.running import ALLOWED_AXIOMS
from ands_symbolic.logic.rocq.sources import MEANINGS, Sources
from ands_symbolic.logic.statements import RESULTS
from ands_symbolic.logic.status import Status
from ands_symbolic.proofs.registry import ROCQ_FOLDER, thesis
from ands_symbolic.proofs.writing import background

UNPROVED = {"covering-spaces", "prop-4.6/smooth", "theorem-4.7/weights"}
"""All that has no proof in Rocq. Any other fact, true or false, needs one."""

ON_MANIFOLDS = {"prop-4.6", "theorem-4.7"}
ON_CHANGES = {"change-of-coordinates", "unit-lists"}


def without_proof(library):
    formulas = assumptions(library)
    return formulas.keys() - Sources.read(ROCQ_FOLDER, formulas).offered.keys()


def planted(fact):
    return replace(thesis(), facts={**thesis().facts, fact.name: fact})


def test_each_fact_has_a_proof_or_is_named():
    assert without_proof(thesis()) == UNPROVED
    page = (ROOT / "docs/methods/rocq.md").read_text(encoding="utf-8")
    assert [name for name in UNPROVED if f"`{name}`" not in page] == []


def test_a_new_fact_is_noticed():
    false = background("all-lipschitz", "forall(Y, K, exists(L, lipschitz(Y, K, L)))", "False.")
    assert without_proof(planted(false)) - UNPROVED == {"all-lipschitz"}


@pytest.mark.rocq
def test_all_results_but_the_manifolds_rest_on_the_real_numbers_alone():
    results = {s.id for s in thesis().statements.values() if s.kind in RESULTS.values()}
    results -= ON_MANIFOLDS
    checked = verify(rocq=True, timeout=None)
    assert len(results) == 20
    assert checked.rocq.fault == "" and checked.holds
    assert set(checked.rocq.unproved) == UNPROVED
    assert set(checked.rocq.axioms) == ALLOWED_AXIOMS
    for statement in (checked[name] for name in results | ON_CHANGES):
        assert (statement.status, statement.trusts) == (Status.ALL_SIZES, ())
        assert "Rocq" in statement.rests_on and set(statement.rests_on) <= {"Rocq", "z3"}
    assert checked.to_json()["rocq"]["unproved"] == list(checked.rocq.unproved)
    assert checked["example-9"].rests_on == ("Rocq", "z3")
    assert "the transcendence of e (Hermite)" in checked["example-11"].rests_on
    assert not any("Lemma 4.3" in source for source in checked.rests_on)


def test_an_example_is_given_lemma_4_3_until_that_is_proved():
    formulas = assumptions(thesis())
    del formulas["lemma-4.3/conclusion"]
    checked = Kernel(thesis(), confirmed=Confirmed("Rocq", formulas)).check("example-7")
    assert "Corollary 4.5, by Lemma 4.3 (Sussmann)" in checked.rests_on


@pytest.mark.rocq
@pytest.mark.parametrize(
    ("name", "true", "false"),
    [
        ("two-sums", "total(S, x) + total(U, x)", "total(S, x) - total(U, x)"),
        ("smooth-is-lipschitz", "compact(K)", "True"),
    ],
    ids=["algebra", "analysis"],
)
def test_a_fact_that_is_made_false_is_rejected(name, true, false, tmp_path, monkeypatch):
    fact = thesis().facts[name]
    library = planted(replace(fact, claim=Formula(fact.claim.source.replace(true, false))))
    home = Sources.read(ROCQ_FOLDER, assumptions(library)).offered[name]
    copy_modules(tmp_path, home, *(path.stem for path in (ROCQ_FOLDER / MEANINGS).glob("*.v")))
    monkeypatch.setattr("ands_symbolic.teaching.verify.thesis", lambda: library)
    monkeypatch.setattr("ands_symbolic.teaching.verify.ROCQ_FOLDER", tmp_path)
    outcome = ands("verify", "lemma-4.3", "--rocq", "--json")
    assert (outcome.status, outcome.json["rocq"]["proved"]) == (1, [])
    assert f"it rejects {name.replace('-', '_')}." in outcome.json["rocq"]["fault"]
