"""The proofs and witnesses of ``reach`` as JSON. checker/reach.py reads them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from ...exact.writing import text
from ...flows.sets.claim import Offender, ReachClaim
from ...flows.sets.requirement import Proof
from ...model.result import Json


def written_proofs(proofs: Sequence[Proof]) -> list[Json]:
    """Each cut is 2·side, plus 1 for the upper half. Equal steps are written as [ticks, count]."""
    return [
        {
            "cuts": [2 * side + upper for side, upper in piece],
            "order": method.order,
            "degree": method.degree,
            "steps": [[ticks, len(list(run))] for ticks, run in groupby(lengths)],
        }
        for piece, method, lengths in sorted(proofs, key=lambda proof: proof.piece)
    ]


def written_witness(claim: ReachClaim, witness: Offender) -> Json:
    problem = claim.problem
    extra = set(range(problem.n, len(problem.names))) - {problem.clock, *problem.signals}
    return {
        "start": list(map(text, witness.start[: problem.n])),
        "time": text(witness.time),
        "constants": {problem.names[k]: text(witness.start[k]) for k in sorted(extra)},
        "signals": {
            name: [list(map(text, row)) for row in rows]
            for name, rows in claim.schedules(witness).items()
        },
        "breaks": "avoid" if witness.avoiding else "end_in",
    }
