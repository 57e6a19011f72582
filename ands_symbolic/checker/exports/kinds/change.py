"""Exports of ``change``: a change that carries one model to the other, or that there is none."""

from __future__ import annotations

from ....exact.vectors import transposed
from ....model.result import Json
from ...change import TwoModels
from .. import change_rocq, change_script
from ..obstacles import latex_obstacle
from ..paragraph import Paragraph, identities, number, symbol
from ..rocq_file import RocqFile
from ..script import Script
from . import equivalence


def python(certificate: Json, script: Script) -> None:
    models = TwoModels.read(certificate)
    mu, nu = models.mu, models.nu
    if mu.n != nu.n:
        equivalence.python(certificate, script)
        return
    fields = script.model("mu", mu), script.model("nu", nu)
    if certificate["verdict"] == "proved":
        change_script.carries(models.change(certificate)[0], fields, script)
    else:
        change_script.all_changes(models, fields, script)
        script.require("not found", "a change is left")


def rocq(certificate: Json, file: RocqFile) -> None:
    models = TwoModels.read(certificate)
    mu, nu = models.mu, models.nu
    if mu.n != nu.n:
        equivalence.rocq(certificate, file)
        return
    fields = f"({file.model('mu', mu)}) ({file.model('nu', nu)})"
    if certificate["verdict"] == "proved":
        file.libraries.append("Changes")
        change_rocq.carries(models.change(certificate)[0], models, fields, file)
        return
    change = "P' q'" if models.moves_states else "identity origin"
    s = "s'" if models.moves_time else "1"
    binders = " ".join([change] * models.moves_states + [s] * models.moves_time)
    statement = f"forall {binders}, ~ carries {mu.n} {change} {s} {fields}"
    _, proof = change_rocq.all_changes(models, file)
    file.theorem("no_change", statement, f"intros {binders} H.", *proof)


def latex(certificate: Json, paragraph: Paragraph) -> None:
    models = TwoModels.read(certificate)
    mu, nu = models.mu, models.nu
    paragraph.scope(certificate, models.parameters, mu.assumptions + nu.assumptions)
    paragraph.say("Let $X$ be the vector field of")
    paragraph.equations(mu)
    paragraph.say("and $Y$ that of")
    paragraph.equations(nu)
    pairs = [(symbol(p), symbol(q)) for p, q in zip(mu.states, nu.states, strict=False) if p != q]
    if pairs and models.pairing:
        paragraph.say("with " + ", ".join(f"${q}$ read as ${p}$" for p, q in pairs) + ".")
    s = "s" if models.moves_time else ""
    law = f"$Y(Px + q) = {s}PX(x)$" if models.moves_states else "$Y(x) = sX(x)$"
    if certificate["verdict"] == "refuted":
        parts = ["invertible $P$ and no $q$"] * models.moves_states
        parts += ["$s > 0$"] * models.moves_time
        paragraph.say(f"For no {', and no '.join(parts)}, is {law} at every point $x$.")
        latex_obstacle(models, certificate["obstacle"], paragraph)
        return
    change, _ = models.change(certificate)
    speed = f"$s = {number(change.speed)}$" if models.moves_time else ""
    paragraph.say(
        f"Then {law} at every point $x$, for", speed, "and" * bool(speed and models.moves_states)
    )
    if models.moves_states:
        paragraph.matrices(P=change.matrix, q=transposed([change.shift]))
    facts = identities(mu.g, nu.g)
    paragraph.say(
        "where $P$ is invertible." if models.moves_states else "which is positive.",
        f"Indeed, substitute, {f'use {facts} to ' * bool(facts)}collect like units, and count a",
        "unit with a constant argument as a bias: the two sides then agree term by term.",
    )
