"""The ``example`` command: a statement's idea on concrete networks, worked out by the engine."""

from __future__ import annotations

from ...algebra.equivalence import equivalent
from ...algebra.independence import independent
from ...algebra.irreducibility import minimal
from ...algebra.orbits import orbit
from ...algebra.reduction import reduce
from ...dynamics.flow import flow
from ...dynamics.identify.question import identify
from ...dynamics.nds.question import nds
from ...formats.files import loads
from ...logic.statements import Statement
from ...model.pair import Pair, as_representation
from ...model.representation import Representation
from ...proofs.questions.illustrations import ILLUSTRATIONS
from ..exercises.base import network
from ..exercises.products import typed
from ..exercises.wording import equation, units, visible_part


def illustration(statement: Statement) -> str:
    """The statement's own illustration, or else that of its section."""
    sentence, call, *inputs = ILLUSTRATIONS.get(statement.id) or ILLUSTRATIONS[statement.section]
    return "\n".join([sentence, *_worked(call, inputs)])


def _shown(letter: str, mu: Representation) -> list[str]:
    return [
        f"{letter}: {',  '.join(visible_part(mu))}",
        *[f"   {'  '.join(units(mu))}"] * (mu.r > 0),
    ]


def _worked(call: str, inputs: list[str]) -> list[str]:
    if call == "independent":
        return [repr(independent(inputs))]
    if call == "nds":
        read = loads(inputs[0])
        pair = read if isinstance(read, Pair) else as_representation(read)
        return [equation(pair.network if isinstance(pair, Pair) else pair), repr(nds(pair))]
    mu = network(inputs[0])
    shown = _shown("μ", mu)
    match call:
        case "equivalent":
            nu = network(inputs[1])
            return [*shown, *_shown("ν", nu), repr(equivalent(mu, nu))]
        case "orbit":
            moves = orbit(mu).symmetries()
            return shown + [f"{typed(g):>20}:  {'  '.join(units(g(mu)))}" for g in moves]
        case "minimal":
            return [*shown, repr(minimal(mu))]
        case "reduce":
            return [*shown, repr(reduce(mu))]
        case "flow":
            return [*shown, repr(flow(mu, inputs[1], inputs[2], digits=8))]
        case "identify":
            return [*shown, repr(identify(mu, [inputs[1]]))]
    raise LookupError(f"no illustration can call {call}")
