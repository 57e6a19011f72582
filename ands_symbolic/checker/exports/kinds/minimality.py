"""Exports of ``minimal``, and the proof that a model is minimal, which ``reduce`` uses too."""

from __future__ import annotations

from itertools import combinations
from operator import add, sub

from ....exact.decide import vanishes
from ....exact.linear import is_rational
from ....exact.pacing import paced
from ....exact.reading import Matrix
from ....exact.real import Scalar
from ....model.activations import TANH, Activation
from ....model.representation import Representation
from ....model.result import Json
from ...models import at_values, representation
from ...replay import replay
from ..paragraph import LEMMA, Paragraph, identities
from ..rocq_file import RocqFile
from ..script import Script
from .equivalence import latex_same, python_same, rocq_same


def _model(certificate: Json) -> Representation:
    return at_values(representation(certificate["model"]), certificate)


def _smaller(certificate: Json) -> Representation:
    return replay(_model(certificate), [certificate["step"]])


def python(certificate: Json, script: Script) -> None:
    mu = _model(certificate)
    if certificate["verdict"] == "proved":
        script.model("mu", mu)
        python_minimal("mu", mu, script)
    else:
        python_same(mu, _smaller(certificate), script)
        script.require("len(A_nu) < len(A_mu)", "nu does not have fewer hidden units")


def python_minimal(name: str, mu: Representation, script: Script) -> None:
    """For a model that the script already holds."""
    if not mu.r:
        script.require(f"len(A_{name}) == 0", "there is a hidden unit")
        return
    script.takes_signs((*mu.outgoing, *mu.a))
    script.explain("Condition A: every hidden unit sends something.")
    script.add(
        f"n = len(L_{name})",
        f"outgoing = [[w[1 + n + k] for w in Wv_{name}] for k in range(len(A_{name}))]",
    )
    script.require("all(map(is_nonzero, outgoing))", "a hidden unit may send nothing")
    script.explain(
        "Conditions B to D: no unit's argument is constant, and no two agree up to sign. By Lemma "
        "4.3 (Sussmann), which is cited and not proved here, the units are then linearly "
        "independent, and no model with this activation has fewer (Corollary 4.5)."
    )
    script.add(
        "visible = [[int(j == i + 1) for j in range(n + 1)] for i in range(n)]",
        f"require_distinct(visible + A_{name})",
    )


def rocq(certificate: Json, file: RocqFile) -> None:
    mu = _model(certificate)
    if certificate["verdict"] == "proved":
        file.model("mu", mu)
        rocq_minimal("mu", mu, file)
        return
    rocq_same(mu, _smaller(certificate), file)
    file.theorem(
        "not_minimal",
        f"~ minimal {mu.g.function} {mu.n} mu",
        "intro H. enough (length (A mu) <= length (A nu))%nat by (cbn in *; lia).",
        f"apply H. intros x size. do {mu.n} (destruct x as [|? x]; [discriminate size|]).",
        "destruct x; [|discriminate size]. symmetry. apply same_field.",
    )


def rocq_minimal(name: str, mu: Representation, file: RocqFile) -> None:
    """For a model that the file already defines."""
    proof = ["intros other _. apply Nat.le_0_l."]
    if mu.r:
        file.takes_signs(next(filter(_counts, w)) for w in mu.outgoing)
        applies = rocq_lemma(mu.g, mu.arguments, file)
        proof = [
            f"apply irreducible_minimal; [{applies} | reflexivity | ..].",
            f"all: unfold {name}; conditions; each_pair ltac:(idtac; compare).",
        ]
    file.theorem("is_minimal", f"minimal {mu.g.function} {mu.n} {name}", *proof)


def rocq_lemma(g: Activation, rows: Matrix, file: RocqFile) -> str:
    """Bring in Lemma 4.3 for these functions, and return the proof that it applies to g."""
    file.libraries = ["Sussmann", "Networks", "Minimality"]
    gaps = [a[1:] for a in rows]
    if not is_rational(rows):
        for a, b in paced(combinations(rows, 2), cost=10 * len(rows[0])):
            gaps += [tuple(map(combine, a, b)) for combine in (add, sub)]
    file.takes_signs(next(filter(_counts, gap)) for gap in gaps)
    return f"exact {file.activation(g)}_like_tanh"


def _counts(x: Scalar) -> bool:
    return not vanishes(x)


def latex(certificate: Json, paragraph: Paragraph) -> None:
    model, mu = representation(certificate["model"]), _model(certificate)
    paragraph.scope(certificate, model.parameters, model.assumptions)
    paragraph.say(f"The representation with $r = {mu.r}$ hidden units of")
    paragraph.equations(mu)
    if certificate["verdict"] == "proved":
        paragraph.say("is minimal.", latex_minimal(mu))
        return
    nu = _smaller(certificate)
    paragraph.say(f"is not minimal, since one with $r = {nu.r}$,")
    paragraph.equations(nu)
    paragraph.say("has the same vector field.", latex_same(mu, nu))


def latex_minimal(mu: Representation) -> str:
    if not mu.r:
        return "It has no hidden unit to lose."
    carried = "" if mu.g is TANH else f", which applies since {identities(mu.g)}"
    return (
        "Each of its hidden units has a nonzero outgoing weight and an argument that is not "
        "constant, and no two units, visible or hidden, have equal or opposite arguments. By "
        f"{LEMMA}{carried}, the units and the constant $1$ are linearly independent. So every "
        f"representation of this field with the activation ${mu.g.latex}$ has each of these "
        f"hidden units, up to sign, and hence $r \\ge {mu.r}$."
    )
