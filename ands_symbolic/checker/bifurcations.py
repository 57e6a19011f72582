"""Confirm a claim of ``bifurcations``: prove each neighbourhood, and follow each cover."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
from gmpy2 import mpq

from ..exact import points
from ..exact.decide import sign
from ..exact.enclosure import Enclosure
from ..fields.families import critical
from ..fields.families.cover import EMPTY, HYPERBOLIC, INSIDE, SIDES, UNRESOLVED, CellCover, Letters
from ..fields.families.critical import KINDS, CriticalPoint, Neighbourhood
from ..fields.families.family import FieldFamily
from ..fields.families.frames import AdaptedFrame
from ..fields.families.gaps import RangeCut, RangeGap, counts, may_be_in_question, runs
from ..fields.families.slices import Root, Slice
from ..fields.families.wording import NAMES, census, headline
from ..fields.mending import most_boxes
from ..formats.matrices import from_json
from ..model.pair import as_system
from ..model.result import BALL_ARITHMETIC, KRAWCZYK, Json, shortened
from ..numerics.arrays import BallArray, arithmetic
from ..numerics.boxes import overlap, places
from ..numerics.cells import Cells
from ..numerics.rounding import Floats
from ..runtime.options import checked_digits
from .claim import Claim, Rejected, confirm, field
from .doubles import double, doubles
from .models import described

_DIGITS, _MOST_SHOWN = 15, 40
"""Of the values in the claim."""
_SHRINKINGS = (1, 7 / 8, 1 / 2)
"""Of a neighbourhood, if this machine cannot prove all of it."""
_SPARE_ROUNDS = 40
"""To mend a cover, beyond as many as it has."""


def check(certificate: Json) -> Claim:
    confirm(certificate["verdict"] == "proved", "a list of bifurcations is never refuted")
    with arithmetic():
        family = _family(certificate)
        bits = places(checked_digits(field(certificate, "digits", int)))
        found = [_critical(family, x, bits) for x in field(certificate, "neighbourhoods", list)]
        for one, other in itertools.combinations(found, 2):
            confirm(not overlap(one.point, other.point), "a point may be listed twice")
        boxes, faces = [x.neighbourhood.box for x in found], Slice.faces(family)
        cells = _covered(family, family.region, certificate, boxes, HYPERBOLIC)
        proofs = field(certificate, "faces", list)
        confirm(len(proofs) == len(faces), "each face of the box needs a proof")
        exits = [
            x[-1]
            for face, proof in zip(faces, proofs, strict=True)
            for x in face.exits(_roots(face, cells, proof))
        ]
        found = [x for x in found if may_be_in_question(family, x.point)]
        found.sort(key=lambda x: RangeCut.around(x.point[-1]))
        between, proofs = (
            runs(family, found, map(RangeCut.around, exits)),
            field(certificate, "samples", list),
        )
        confirm(len(proofs) == len(between), f"it needs {len(between)} samples")
        unstable = [
            k for x in zip(between, proofs, strict=True) for k in _counts(family, cells, *x)
        ]
        confirm(
            certificate.get("unstable") == unstable,
            "the equilibria are not as many or as stable as it says",
        )
        summary = headline(family, found)
    values = [
        f"{NAMES[x.neighbourhood.kind]} at {Enclosure.of(x.point[-1]).text(_DIGITS)}" for x in found
    ]
    values += [f"edge of the box at {Enclosure.of(x).text(_DIGITS)}" for x in exits]
    listed = f": {'; '.join(shortened(values, _MOST_SHOWN))}" * bool(values)
    between_them = "; ".join(shortened(list(map(census, unstable)), _MOST_SHOWN))
    return Claim(
        f"in {described(family.model)}, {summary}{listed}. "
        f"From left to right, the intervals have {between_them}.",
        (KRAWCZYK, BALL_ARITHMETIC),
    )


def _family(certificate: Json) -> FieldFamily:
    model = as_system(from_json(certificate.get("model")))
    (span,) = points.box([field(certificate, "range", list)], 1, '"range"')
    confirm(sign(span[1] - span[0]) > 0, "the range has no width")
    box = None if certificate.get("box") is None else points.box(certificate["box"], model.n)
    bound = None if certificate.get("bound") is None else doubles(certificate, "bound", 2, model.n)
    return FieldFamily.of(model, field(certificate, "parameter", str), span, box, bound)


def _critical(family: FieldFamily, entry: Any, bits: int) -> CriticalPoint:
    kind = next((kind for kind in KINDS if kind == field(entry, "kind", str)), None)
    if kind is None:
        raise Rejected(f"the kinds are {', '.join(KINDS)}")
    frame = _frame(family, field(entry, "frame", dict)) if "frame" in entry else None
    centre, radii = _box(entry, family.n + 1)
    for share in _SHRINKINGS:
        claim = Neighbourhood(kind, BallArray(centre, share * radii), frame)
        if critical.is_alone(family.field, claim) and (
            found := critical.located(family.field, claim, bits)
        ):
            return found
    raise Rejected(f"a neighbourhood is not shown to hold exactly one {NAMES[kind]}")


def _frame(family: FieldFamily, entry: Json) -> AdaptedFrame:
    rows, n = field(entry, "matrix", list), family.n
    confirm(len(rows) == n, f"a frame needs {n} rows")
    across, flipped = (field(entry, key, list) for key in ("across", "flipped"))
    for states in (across, flipped):
        are_states = all(type(j) is int and 0 <= j < n for j in states)
        confirm(are_states and len(set(states)) == len(states), "a frame must list states")
    matrix = tuple(points.point(row, n + 2, "a row of a frame") for row in rows)
    return AdaptedFrame(family.field, matrix, tuple(across), tuple(flipped))


def _box(entry: Any, size: int) -> tuple[Floats, Floats]:
    centre, radii = (doubles(entry, key, size) for key in ("centre", "radii"))
    confirm(bool((radii > 0).all()), "a box is malformed")
    return centre, radii


def _covered(
    family: FieldFamily, start: Cells, proof: Any, boxes: Sequence[BallArray], *also: str
) -> Cells:
    """Cells around all the equilibria of the first ones, which are proved to lie in the boxes or,
    if that reason is allowed too, to be hyperbolic. The letters only say where to cut."""
    words, allowed = field(proof, "cover", list), {EMPTY, INSIDE, *also, *SIDES[: family.n + 1]}
    are_words = all(type(word) is str and word and set(word) <= allowed for word in words)
    confirm(are_words, "a cover has a letter that does not belong in it")
    cover = CellCover(family, start)
    for word in words:
        if len(word) != cover.open.size:
            break
        cells, letters = cover.shrunk()[0], np.array(list(word))
        is_closed = ~np.isin(letters, SIDES)
        letters[is_closed] = _reasons(cover, cells.chosen(is_closed), boxes, also)
        cover.advance(cells, letters)
    doubtful = Cells.joined([*cover.left, cover.open])
    mending = CellCover(family, doubtful)
    spare = most_boxes(sum(map(len, words)))
    while mending.open.size:
        spare -= mending.open.size
        confirm(
            spare >= 0 and len(mending.rounds) < len(words) + _SPARE_ROUNDS,
            "a cell lies in no neighbourhood, and is not shown to be empty"
            + " or hyperbolic" * bool(also),
        )
        cells, cuts = mending.shrunk()
        reasons = _reasons(mending, cells, boxes, also)
        mending.advance(cells, np.where(reasons == UNRESOLVED, cuts, reasons))
    return Cells.joined([*cover.kept, doubtful])


def _reasons(
    cover: CellCover, cells: Cells, boxes: Sequence[BallArray], also: Sequence[str]
) -> Letters:
    """The letter of a reason that is proved for each cell, or else ``UNRESOLVED``."""
    letters = np.where(cells.are_empty, EMPTY, np.where(cells.within(boxes), INSIDE, UNRESOLVED))
    if HYPERBOLIC in also:
        rows = np.flatnonzero(letters == UNRESOLVED)
        letters[rows[cover.are_hyperbolic(cells.chosen(rows))]] = HYPERBOLIC
    return letters


def _roots(part: Slice, cells: Cells, proof: Any) -> list[Root]:
    roots = []
    for entry in field(proof, "roots", list):
        if (root := part.root(*_box(entry, part.family.n))) is None:
            raise Rejected("a box is not shown to hold exactly one equilibrium")
        roots.append(root)
    _covered(part.family, part.part_of(cells), proof, [root.box for root in roots])
    return roots


def _counts(family: FieldFamily, cells: Cells, run: list[RangeGap], proof: Any) -> list[list[int]]:
    confirm(isinstance(proof, dict), "a sample is malformed")
    sample = mpq(double(proof.get("at"), "at"))
    if (gap := next((gap for gap in run if gap.holds(sample)), None)) is None:
        raise Rejected("a sample is in none of its intervals")
    part = Slice(family, family.n, sample)
    if (found := part.in_box(_roots(part, cells, proof))) is None:
        raise Rejected("the equilibria at a sample are not shown to be distinct and hyperbolic")
    return counts(run, gap, [k for _, k in found])
