"""Why no change carries one model to another, in sentences of LaTeX."""

from __future__ import annotations

from ...exact.real import Scalar
from ...model.activations import Activation
from ...model.result import Json, counted
from ..change import TwoModels, forced_speed, totals
from ..changes.forms import ReducedField, normal_form
from ..changes.invariants import named
from .paragraph import LEMMA, Paragraph, identities, number

_LEAST = "at a point where the sum of the squares of the arguments is least"
_MEANINGS = {
    "trace": r"$\operatorname{{tr}} {L}$",
    "loops": r"$\sum_j a_j w_j$",
    "couplings": r"$\sum_{{j,k}} (a_j {L} w_k)^2$",
    "drifts": r"the least value of $\sum_j (a_j (Lx + b))^2$ " + _LEAST,
    "coupling": r"$a_j {L} w_k$",
    "rows": "the orthogonal projection on the column space of the matrix with the rows $a_j$",
    "columns": "the orthogonal projection on the row space of $W$",
    "offset": f"the units' {{offset}} {_LEAST}",
    "return": r"$\sum_k (a_j w_k)(a_k w_j)$",
}


def latex_obstacle(models: TwoModels, obstacle: Json, paragraph: Paragraph) -> None:
    mu, nu = models.mu, models.nu
    if mu.n != nu.n:
        paragraph.say(f"Indeed, they have {mu.n} and {nu.n} states.")
        return
    first, second = normal_form(mu), normal_form(nu)
    h, facts = (first if first.r else second).g, identities(mu.g, nu.g)
    paragraph.say(
        f"Indeed, {f'use {facts} to ' * bool(facts)}collect like units, and count a unit with a",
        rf"constant argument as a bias. Then $X(x) = Lx + b + \sum_j w_j {h.latex}(a_j x + c_j)$,",
        "where no $w_j$ or $a_j$ is $0$, and no two arguments are equal or opposite. With the",
        "$w_j$ as the columns of $W$ and the $(c_j, a_j)$ as the rows of $A$, it has",
    )
    _show(first, "", paragraph)
    paragraph.say("and $Y$ has")
    _show(second, "'", paragraph)
    paragraph.say(
        f"By {independence(h)}, a change $(P, q, s)$ must",
        "satisfy $L'P = sPL$ and $L'q + b' = sPb$, and match the units one to one, $j$ to $k$ with",
        r"a sign $\varepsilon$, so that $a'_k P = \varepsilon a_j$,",
        r"$a'_k q + c'_k = \varepsilon c_j$ and $w'_k = \varepsilon s P w_j$.",
    )
    if obstacle["kind"] == "units":
        paragraph.say(f"But there are {first.r} units in $X$, and {second.r} in $Y$.")
    elif obstacle["kind"] == "time":
        paragraph.say("With $P = I$ and $q = 0$, no $s > 0$ satisfies all of these.")
    else:
        s = forced_speed(models, first, second, obstacle)
        if not models.moves_time:
            paragraph.say("Here $s = 1$.")
        elif s is not None:
            fact = _total(obstacle["scale"]["total"], first, second)
            paragraph.say(fact, f"So $s = {number(s)}$.")
        paragraph.say(*_at_speed(first, second, s, obstacle))


def independence(g: Activation) -> str:
    return LEMMA if g.in_tanh else "the independence of the units"


def _show(form: ReducedField, prime: str, paragraph: Paragraph) -> None:
    parts = {"L": form.linear, "b": tuple(r[:1] for r in form.affine)}
    parts |= {"W": form.weights if form.r else (), "A": form.rows}
    paragraph.matrices(**{name + prime: rows for name, rows in parts.items()})


def _meaning(entry: Json, form: ReducedField) -> str:
    """From our own table, so no text of the certificate gets into the paragraph."""
    name, m = named(entry, form)
    offset = "rates $a_j (Lx + b)$, least in the sum of squares," if m else "arguments"
    return _MEANINGS.get(name, "").format(
        L=_raised("L", m) if m or name == "trace" else "", offset=offset
    )


def _raised(letter: str, m: int) -> str:
    return letter if m == 1 else f"{letter}^{{{m}}}"


def _total(entry: Json, first: ReducedField, second: ReducedField) -> str:
    degree, ours, theirs = totals(entry, first, second)
    return (
        f"A change therefore multiplies {_meaning(entry, first)} by ${_raised('s', degree)}$, and "
        f"that number is ${number(ours)}$ for $X$ and ${number(theirs)}$ for $Y$."
    )


def _at_speed(
    first: ReducedField, second: ReducedField, s: Scalar | None, obstacle: Json
) -> list[str]:
    if obstacle["kind"] == "total":
        ending = "No $s > 0$ does that." if s is None else "That is a contradiction."
        return [_total(obstacle["total"], first, second), ending]
    if obstacle["kind"] == "similarity":
        return [
            r"So with $M = \left(\begin{smallmatrix} 0 & 0 \\ b & L \end{smallmatrix}\right)$, the",
            "matrices $sM$ and $M'$ would be similar.",
            "As $M$ is nilpotent, so would $M$ and $M'$." * (s is None),
            "They are not: the equations $UZ = ZV$, with $U$ and $V$ among the two, do not all",
            "have spaces of solutions $Z$ of one dimension.",
        ]
    kept = "; ".join(filter(None, (_meaning(entry, first) for entry in obstacle["invariants"])))
    return [
        f"Up to signs and powers of $s$, the matching then keeps {kept}." * bool(kept),
        f"An exact computation, with {counted(len(obstacle['tree']), 'case')}",
        "up to symmetries of $Y$," if obstacle["symmetries"] else "in all,",
        "shows that each matching fails to keep these numbers, or" if kept else "shows that each",
        "leaves the linear equations above without an invertible solution.",
    ]
