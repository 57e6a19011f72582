"""The runner accepts a proof of the very formula, from the allowed axioms, and nothing else."""

import os
import subprocess

import pytest
from oracles.command import ands
from oracles.rocq import copy_modules

from ands_symbolic import verify
from ands_symbolic.logic.reading import formula
from ands_symbolic.logic.rocq.running import ALLOWED_AXIOMS, confirm, prove
from ands_symbolic.logic.rocq.sources import Sources
from ands_symbolic.logic.statements import Library
from ands_symbolic.logic.status import Status
from ands_symbolic.logic.terms import Malformed
from ands_symbolic.proofs.writing import background, definition
from ands_symbolic.runtime.budget import Budget
from ands_symbolic.runtime.errors import BadInput

OPENING = "From Ands Require Import Matrices.\nFrom Ands Require Fact.\n"


def proving(folder, text, **formulas):
    (copy_modules(folder, "Matrices") / "Proofs.v").write_text(OPENING + text)
    return prove({name: formula(source) for name, source in formulas.items()}, folder)


# One for each way in which the translation could get an operation wrong.
TRUE = {
    "blocks": "vis(stack(x, eta)) == x and hid(stack(x, eta)) == eta",
    "three_blocks": "stack(1, x, eta) == stack(1, stack(x, eta))",
    "corners": "Wvh(stack(beside(b, D, C), beside(eta, Abar(A), Abar(A) @ C))) == C",
    "first_column": "a0(beside(eta, Abar(A))) == eta and offset(beside(t, transpose(x))) == t",
    "signs": "x - y == x + (-1) * y and -(-x) == x and x / 2 == (1 / 2) * x and x - x == 0",
    "entrywise": "g(p)[i] == g(p[i]) and tanh(x)[alpha] == tanh(x[alpha])",
    "numbers": "k - l - 1 < k - l and (s - t) / 2 <= s / 2 - t / 2 and (s if 1 > 0 else t) == s",
    "labels": "n in upto(n) and not 0 in upto(n) and r >= 0 and exists(k, k < 0)",
}
PROOF = """
Proof.
  intros; red; intros. pose proof n_positive. rewrite ?column_entry. unfold upto.
  repeat match goal with i : Index _ |- _ => destruct i as [? ?i]; cbn [Matrices.place] end.
  repeat split; try (exists (-1)%Z); try (apply mat_eq; intros); entries; cases; entries;
    cases; solve [lia | lra | repeat (lia || f_equal)].
Qed.
"""


@pytest.mark.rocq
def test_the_operations_of_the_language_keep_their_meaning(tmp_path):
    text = "".join(f"Theorem {name} : Fact.{name}.{PROOF}" for name in TRUE)
    run = proving(tmp_path, text, unoffered="tau > 1", **TRUE)
    assert (run.fault, list(run.proved), run.unproved) == ("", list(TRUE), ("unoffered",))
    assert run.confirmed.covers("signs", formula(TRUE["signs"]))
    assert set(run.axioms) <= ALLOWED_AXIOMS


@pytest.mark.rocq
@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("Theorem wrong : Fact.wrong.\nProof. intros ? ?; lra. Qed.", "it rejects wrong."),
        ("(*\nTheorem wrong : Fact.wrong.\n*) Definition wrong := I.", "it rejects theorems."),
        (
            """Axiom given : False.
Lemma later : False. Admitted.
Unset Guard Checking. Fixpoint loop (k : nat) : False := loop k. Set Guard Checking.
Theorem wrong : Fact.wrong.
Proof. destruct (proj1 (conj given (conj later (loop O)))). Qed.""",
            "assume Proofs.given, Proofs.later, Proofs.loop, beyond",
        ),
    ],
    ids=["failing", "in a comment", "assumed"],
)
def test_what_is_no_proof_confirms_nothing(tmp_path, text, complaint):
    sound = "Theorem right : Fact.right.\nProof. intros ? ?; apply tau_positive. Qed.\n"
    run = proving(tmp_path, sound + text, right="tau > 0", wrong="tau > 1")
    assert (run.status, dict(run.proved)) == (Status.REJECTED, {})
    assert complaint in run.summary()


@pytest.mark.rocq
def test_a_symbol_cannot_mean_two_things(tmp_path):
    facts = [
        definition("negative", "forall(t, abs(t) == -1)", "Not what Rocq means by abs."),
        background("nonnegative", "forall(t, 0 <= abs(t))", "True of what Rocq means."),
    ]
    text = "Theorem nonnegative : Fact.nonnegative.\nProof. intros ? ?; apply Rabs_pos. Qed."
    (copy_modules(tmp_path, "Matrices") / "Proofs.v").write_text(OPENING + text)
    run = confirm(Library({fact.name: fact for fact in facts}, {}), tmp_path)
    assert (run.status, dict(run.proved)) == (Status.REJECTED, {})
    assert run.fault.endswith("has not proved: negative.")


@pytest.mark.rocq
def test_a_sort_cannot_be_empty(tmp_path):
    (copy_modules(tmp_path, "Matrices") / "meaning/Empty.v").write_text("Inductive Sum := .")
    text = "Theorem vacuous : Fact.vacuous.\nProof. intros ? ? []. Qed."
    run = proving(tmp_path, text, vacuous="forall(S, False)")
    assert run.fault.startswith("it rejects no_sort_is_empty.")


@pytest.mark.rocq
def test_the_compilers_end_with_the_time(tmp_path, monkeypatch):
    started, popen = [], subprocess.Popen

    def recording(*words, **options):
        started.append(popen(*words, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", recording)
    (tmp_path / "Endless.v").write_text("Goal True. do 2000000000 (do 2000000000 idtac). Qed.")
    with Budget(1).enforced():
        run = prove({}, copy_modules(tmp_path, "Matrices"))
    assert (run.status, run.fault) == (Status.UNDECIDED, "the time limit of 1 s passed")
    assert started and all(process.poll() is not None for process in started)


@pytest.mark.rocq
def test_a_run_that_is_out_of_time_is_undecided():
    checked = verify("lemma-4.3", rocq=True, timeout=1)
    assert (checked.outcome, checked.holds) == ("unknown", False)
    assert checked["lemma-4.3"].status != Status.ALL_SIZES
    assert "Rocq confirmed nothing: the time limit of 1 s passed" in repr(checked)


def test_without_rocq_the_message_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    outcome = ands("verify", "lemma-4.3", "--rocq")
    assert outcome.status == 2 and "libcoq-coquelicot" in outcome.err
    assert verify("lemma-4.3").holds


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for coqc is a shell script")
def test_without_coquelicot_the_message_says_how_to_install_it(tmp_path, monkeypatch):
    said = "Error: Cannot find a physical path bound to logical path\nCoquelicot.Coquelicot."
    (tmp_path / "coqc").write_text(f"#!/bin/sh\necho '{said}'\nexit 1\n")
    (tmp_path / "coqc").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BadInput, match="libcoq-coquelicot"):
        verify("lemma-4.3", rocq=True)


def test_two_facts_cannot_share_one_proof(tmp_path):
    with pytest.raises(Malformed, match="two things would be called a_b"):
        Sources.read(tmp_path, {"a-b": formula("True"), "a.b": formula("False")})
