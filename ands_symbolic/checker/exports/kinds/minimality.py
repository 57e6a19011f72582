"""Exports of ``minimal``, and the proof that a model is minimal, which ``reduce`` uses too."""

from __future__ import annotations

import random
from itertools import pairwise

from gmpy2 import mpq

from ....exact.balls import enclose, precision, rising, to_mpq
from ....exact.decide import vanishes
from ....exact.linear import is_rational
from ....exact.pacing import paced
from ....exact.real import Real, Scalar, dot
from ....exact.vectors import Matrix, Vector
from ....model.activations import TANH
from ....model.representation import Representation
from ....model.result import Json
from ....runtime.errors import Undecided
from ...models import at_values, representation
from ...replay import replay
from ..paragraph import LEMMA, Paragraph, identities
from ..rocq_file import MOST_BITS, RocqFile
from ..script import Script
from .equivalence import latex_same, python_same, rocq_same

_FIRST_BITS = 16
"""Short numbers keep the file readable, and mostly tell some fifty units apart."""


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
        g = file.activation(mu.g)
        proof = [
            f"apply irreducible_minimal; [exact {g}_like_tanh | reflexivity | |].",
            f"- unfold {name}. conditions. compare.",
            f"- {rocq_distinct(name, mu.arguments, file)}",
        ]
    file.theorem("is_minimal", f"minimal {mu.g.function} {mu.n} {name}", *proof)


def rocq_distinct(name: str, rows: Matrix, file: RocqFile) -> str:
    """Bring in Lemma 4.3, and return the proof that the rows, defined by this name, meet it."""
    file.libraries = ["Sussmann", "Networks", "Minimality"]
    if not rows:
        return "exact I."
    file.takes_signs(next(filter(_counts, a[1:])) for a in rows)
    column, labels, bits = _labels(rows)
    file.bits = max(file.bits, 0 if is_rational(rows) else bits)
    return (
        f"apply (by_labels _ {file.vector(column)} _\n    {file.listed(map(str, labels))}%Z);\n"
        f"    [reflexivity | vm_compute; reflexivity |].\n    unfold {name}. conditions. compare."
    )


def _labels(rows: Matrix) -> tuple[Vector, list[int], int]:
    """A column whose products with the rows are far apart in size, an integer near each product,
    and the bits that find those. Almost any column will do, if it is long enough."""
    rng = random.Random(0)
    for bits in rising(MOST_BITS, _FIRST_BITS):
        column = tuple(mpq(rng.getrandbits(bits)) for _ in rows[0])
        products = [dot(a, column) for a in paced(rows, cost=len(column))]
        with precision(2 * bits):
            balls = {x: enclose(x) for x in products if isinstance(x, Real)}
        if all(4 * ball.rad() < 1 for ball in balls.values()):
            labels = [round(to_mpq(balls[x]) if isinstance(x, Real) else x) for x in products]
            if all(high - low > 2 for low, high in pairwise(sorted(map(abs, labels)))):
                return column, labels, bits
    raise Undecided(f"a Rocq file cannot tell the units apart with {MOST_BITS:,} bits")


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
