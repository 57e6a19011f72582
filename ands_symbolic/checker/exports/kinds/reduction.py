"""Exports of ``reduce``: the field is the same, the model is minimal, and it lies in B^n."""

from __future__ import annotations

from itertools import pairwise
from operator import sub

from ....model.representation import Representation
from ....model.result import Json
from ...models import representation
from ..paragraph import Paragraph
from ..rocq_file import RocqFile
from ..script import Script
from .equivalence import latex_same, python_same, rocq_same
from .minimality import latex_minimal, python_minimal, rocq_minimal


def _models(certificate: Json) -> tuple[Representation, Representation]:
    return representation(certificate["model"]), representation(certificate["reduced"])


def python(certificate: Json, script: Script) -> None:
    mu, nu = _models(certificate)
    python_same(mu, nu, script)
    python_minimal("nu", nu, script)
    if nu.r:
        script.explain("nu lies in B^n, by the lexicographic order of section 5.1.")
        script.require("all(map(is_positive, outgoing))", "an outgoing column may not be positive")
        script.add("rises = [[q - p for p, q in zip(a, b)] for a, b in zip(A_nu, A_nu[1:])]")
        script.require("all(map(is_positive, rises))", "the rows of A may not rise")


def rocq(certificate: Json, file: RocqFile) -> None:
    mu, nu = _models(certificate)
    rocq_same(mu, nu, file)
    rocq_minimal("nu", nu, file)
    rises = [*nu.outgoing, *(tuple(map(sub, b, a)) for a, b in pairwise(nu.a))]
    file.takes_signs(next(filter(None, rise)) for rise in rises)
    file.theorem("is_canonical", f"in_B {nu.n} nu", "unfold nu. expand. compare.")


def latex(certificate: Json, paragraph: Paragraph) -> None:
    mu, nu = _models(certificate)
    paragraph.scope(certificate, mu.parameters + nu.parameters, mu.assumptions + nu.assumptions)
    paragraph.say(f"The representation with $r = {mu.r}$ hidden units of")
    paragraph.equations(mu)
    paragraph.say(f"has the same vector field as the one with $r = {nu.r}$,")
    paragraph.equations(nu)
    paragraph.say(latex_same(mu, nu), "The second is minimal.", latex_minimal(nu))
    if nu.r:
        paragraph.say(
            "It lies in $B^n$: the first nonzero outgoing weight of each hidden unit is positive,",
            "and the units' coefficients, bias first, rise in lexicographic order.",
        )
