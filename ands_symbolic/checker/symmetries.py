"""Certificates of kind ``symmetries``: all changes of coordinates that keep a model."""

from __future__ import annotations

from ..exact.real import ONE
from ..exact.writing import brief, text
from ..model.result import Json
from .changes.forms import confirm_independence, normal_form
from .changes.systems import freedom
from .changes.trees import MatchingTree
from .claim import Claim, confirm, field
from .models import described, representation


def check(certificate: Json) -> Claim:
    confirm(certificate["verdict"] == "proved", "a list of symmetries cannot be refuted")
    mu = representation(certificate.get("model"))
    confirm(not mu.parameters, "the model has parameters")
    form = normal_form(mu)
    rests_on = confirm_independence(form)
    order = ONE * MatchingTree(form, form, ONE, certificate).count_symmetries()
    confirm(text(order) == field(certificate, "order", str), "the order is not the one stated")
    # The identity is a solution, so the invertible ones fill an open and dense part of them all.
    dimension = freedom(form, form, [(j, j) for j in range(0, 2 * form.r, 2)], ONE)
    stated = field(certificate, "dimension", int)
    confirm(dimension == stated, "the dimension is not the one stated")
    if dimension:
        count = f"form {brief(order)} {'family' if order == 1 else 'families'}"
        count += f" of dimension {dimension:,}, one for each way to match its units"
    else:
        count = f"form a group of order {brief(order)}, which the listed changes generate"
    return Claim(f"the changes of coordinates that keep {described(mu)} {count}.", rests_on)
