"""``ands bifurcations``."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ...dynamics.bifurcations import question
from ...pictures.states import chosen_states
from ...runtime.errors import BadInput
from ..models import load_system, settings
from ..options import AsJson, Box, Certificate, Digits, ModelFile, Set, Timeout, output_option
from ..outputs import picture_path
from ..printing import finish, progress_bar
from ..status import lift_time_limit


def bifurcations(
    model: ModelFile,
    vary: Annotated[
        list[str], typer.Option(metavar="NAME=RANGE", help="The parameter, as in u=-1:1.")
    ],
    box: Box = None,
    output: Annotated[
        Path | None, output_option(picture_path, "Draw the diagram: a .png, .svg or .pdf file.")
    ] = None,
    states: Annotated[
        str | None, typer.Option(metavar="NAMES", help="The states to draw, as in x1,x3.")
    ] = None,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The diagram's heading.")
    ] = None,
    digits: Digits = 15,
    values: Set = None,
    timeout: Timeout = 60,
    certificate: Certificate = None,
    as_json: AsJson = False,
) -> None:
    """Find every fold, Hopf point, pitchfork and transcritical point as one parameter varies.

    Between them, prove the number and stability of the equilibria. No branch is missed. What stays
    unresolved is a named sliver of the range, and gives unknown.

    Example:
      ands bifurcations examples/decision.ands --vary u=-2:8 -o diagram.pdf
    """
    if len(vary) > 1:
        raise BadInput("--vary is given twice; vary one parameter, and fix the others with --set")
    name, _ = question.varied(vary[0])
    if name in settings(values):
        raise BadInput(f"{name} is both varied and set; leave it out of --set")
    if output is None and (states or title):
        raise BadInput("--states and --title are for the diagram; add -o FILE")
    loaded = load_system(model, values)
    if states is not None:
        chosen_states(states, loaded.states)  # so that a typo costs no search
    with progress_bar("Searching") as progress:
        result = question.bifurcations(
            loaded, vary[0], box, digits=digits, timeout=timeout, progress=progress
        )
    if output is None or result.span is None:
        finish(result, as_json, certificate)
    lift_time_limit()
    from ...formats.pictures import save_figure
    from ...pictures.diagram import bifurcation_diagram

    save_figure(bifurcation_diagram(result, states, title=title, timeout=None), output)
    finish(result, as_json, certificate, text=f"{result!r}\nWrote {output}.")
