"""Certificates of kind ``member``: for a pair, or for a bare W with a number of visible units."""

from __future__ import annotations

from ..exact.decide import is_zero
from ..exact.linear import matrix_product, rank
from ..exact.reading import Reader
from ..exact.real import ZERO, dot
from ..exact.regions import meet
from ..exact.vectors import Matrix
from ..model.pair import Pair
from ..model.representation import Representation
from ..model.result import Json
from .cases import CaseSplit, CheckedCase
from .claim import Claim, Rejected, confirm, field
from .models import at_values, described, equal, network_or_pair, representation, scope


def check(certificate: Json) -> Claim:
    if "visible" in certificate:
        return _check_bare(certificate)
    model = network_or_pair(certificate.get("model"))
    if not isinstance(model, Pair):
        confirm(
            certificate["verdict"] == "proved", "a representation's lift always satisfies (3.8)"
        )
        model.leak("equation (3.8)")
        return Claim(
            f"the lift of {described(model)} lies in M_{model.r}^{model.n}, by definition."
        )
    pair = at_values(model, certificate)
    if pair.a is None:
        raise Rejected("h is not affine")
    n, rows = pair.n, pair.network.rows
    required = matrix_product(pair.a, _system(pair.network, n))
    rests_on: tuple[str, ...] = ()
    if "cases" in certificate:
        split = CaseSplit(certificate, model.assumptions)
        for case in split.cases:
            _confirm_equation(case, tuple(map(tuple, required)), rows[n:])
        rests_on = split.rests_on
    elif certificate["verdict"] == "proved":
        confirm(all(map(equal, rows[n:], map(tuple, required))), "equation (3.8) fails")
    else:
        entry = field(certificate, "entry", list)
        confirm(list(map(type, entry)) == [int, int], "the entry must be two whole numbers")
        i, j = entry
        confirm(n < i <= len(rows) and 0 <= j <= len(rows), "the entry is not in a hidden row")
        gap = rows[i - 1][j] - required[i - 1 - n][j]
        confirm(not is_zero(gap), "the entry named satisfies equation (3.8)")
    relation = "lies" if certificate["verdict"] == "proved" else "does not lie"
    where = scope(certificate, model.parameters, model.assumptions)
    return Claim(f"{described(model)} {relation} in M_{pair.r}^{n}{where}.", rests_on)


def _confirm_equation(case: CheckedCase, required: Matrix, hidden: Matrix) -> None:
    rows = zip(case.matrix(required), case.matrix(hidden), strict=True)
    confirm(all(case.equal(*pair) for pair in rows), "equation (3.8) fails")


def _system(network: Representation, n: int) -> Matrix:
    """S such that equation (3.8) says A·S = the hidden rows of W."""
    return ((network.leak("equation (3.8)"), *[ZERO] * network.n), *network.rows[:n])


def _check_bare(certificate: Json) -> Claim:
    model, n = representation(certificate.get("model")), field(certificate, "visible", int)
    confirm(not model.r and 1 <= n <= model.n, "it must hold a full network and its visible count")
    network, reader = at_values(model, certificate), Reader()
    system, hidden = _system(network, n), network.rows[n:]
    where = scope(certificate, model.parameters, model.assumptions)
    subject = f"put {described(model)} in M_{len(hidden)}^{n}{where}"
    if "cases" in certificate:
        split = CaseSplit(certificate, model.assumptions)
        for case in split.cases:
            a = (reader := Reader()).matrix(field(case.entry, "A", list), "A")
            shaped = len(a) == len(hidden) and all(len(row) == n + 1 for row in a)
            confirm(shaped, f"A must have {len(hidden)} rows of {n + 1} entries")
            case.confirm_always(meet(reader.domain), "A is undefined somewhere in a case")
            _confirm_equation(case, tuple(map(tuple, matrix_product(a, system))), hidden)
        return Claim(f"some A, for each value its own, will {subject}.", split.rests_on)
    if certificate["verdict"] == "refuted":
        v = reader.vector(field(certificate, "obstruction", list), "the obstruction")
        confirm(len(v) == model.n + 1 and not reader.domain, "the obstruction is misshapen")
        confirm(all(is_zero(dot(row, v)) for row in system), "a visible row does not send v to 0")
        confirm(not all(is_zero(dot(row, v)) for row in hidden), "every hidden row sends v to 0")
        return Claim(f"no A can {subject}.")
    a, directions = (reader.matrix(field(certificate, k, list), k) for k in ("A", "directions"))
    shaped = len(a) == len(hidden) and all(len(row) == n + 1 for row in a + directions)
    confirm(shaped, f"A must have {len(hidden)} rows, and each row {n + 1} entries")
    confirm(all(c.is_among(model.assumptions) for c in reader.domain), "A is not always defined")
    images = map(tuple, matrix_product(a + directions, system))
    wanted = hidden + ((ZERO,) * (model.n + 1),) * len(directions)
    confirm(all(map(equal, images, wanted)), "A or a direction does not solve equation (3.8)")
    # Of the transposes, where each pivot can be taken from any column that has no parameter.
    independent, needed = (rank(list(zip(*m, strict=True))) for m in (directions, system))
    spanning = independent == len(directions) == n + 1 - needed
    confirm(spanning, "the directions are not a basis of all the solutions")
    free = len(a) * len(directions)
    confirm(field(certificate, "free", int) == free, f"the dimension is {free}")
    return Claim(f"the A that {subject} form an affine space of dimension {free}.")
