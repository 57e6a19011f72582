"""``ands converges``."""

from __future__ import annotations

from typing import Annotated

import typer

from ...dynamics.converges import question
from ..models import load_system
from ..options import AsJson, Certificate, ModelFile, Set, Timeout
from ..printing import finish, progress_bar


def converges(
    model: ModelFile,
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="BOX", help="The starts, as in 0:0.1,1; else all states."),
    ] = None,
    values: Set = None,
    timeout: Timeout = 120,
    certificate: Certificate = None,
    as_json: AsJson = False,
) -> None:
    """Decide whether all trajectories tend to one and the same equilibrium or cycle.

    A refutation is two starts whose limits are proved to differ.

    Example:
      ands converges examples/beer_oscillator.ands --from 2.9:3.1,1.9:2.1
    """
    loaded = load_system(model, values)
    with progress_bar("Following") as progress:
        result = question.converges(loaded, start, timeout=timeout, progress=progress)
    finish(result, as_json, certificate)
