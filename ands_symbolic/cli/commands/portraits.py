"""``ands equilibria``, ``cycle``, ``crossing``, ``plot`` and ``figure``.

Each imports its own machinery, so that none waits for SciPy or matplotlib in vain.
"""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, TypeAlias

import typer

from ...runtime.errors import BadInput
from ..inputs import Inputs, SetOrRange, load_driven
from ..models import load_system
from ..options import AsJson, Box, Certificate, Digits, ModelFile, Set, Timeout, output_option
from ..outputs import picture_path
from ..printing import finish, progress_bar
from ..status import say

Picture: TypeAlias = Annotated[Path, output_option(picture_path, "A .png, .svg or .pdf file.")]


def equilibria(
    model: ModelFile,
    box: Box = None,
    near: Annotated[
        list[str] | None,
        typer.Option(metavar="POINT", help="Look here first. It may be repeated."),
    ] = None,
    list_only: Annotated[
        bool,
        typer.Option("--list-only", help="Do not exclude others; with --near, look only there."),
    ] = False,
    digits: Digits = 15,
    values: Set = None,
    timeout: Timeout = 60,
    certificate: Certificate = None,
    as_json: AsJson = False,
) -> None:
    """Find all equilibria, prove that there are no others, and count their unstable directions.

    Without --box the whole space is searched, which needs a field that bounds its equilibria, as a
    leaky network does. Those that are listed are proved, even if the answer is unknown.

    Example:
      ands equilibria examples/beer_chaotic.ands
    """
    from ...dynamics.equilibria.question import equilibria as find

    loaded = load_system(model, values)
    with progress_bar("Searching") as progress:
        result = find(
            loaded,
            box,
            near=near or None,
            complete=not list_only,
            digits=digits,
            timeout=timeout,
            progress=progress,
        )
    finish(result, as_json, certificate)


def cycle(
    model: ModelFile,
    start: Annotated[
        str, typer.Option("--from", metavar="POINT", help="A start that leads to the orbit.")
    ],
    section: Annotated[
        str | None,
        typer.Option(metavar="STATE=VALUE", help="Report the point where the orbit rises here."),
    ] = None,
    period: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="A guess: look right at the start, stable or not."),
    ] = None,
    digits: Digits = 15,
    values: Set = None,
    inputs: Inputs = None,
    timeout: Timeout = 60,
    certificate: Certificate = None,
    as_json: AsJson = False,
) -> None:
    """Prove that a periodic orbit exists, and enclose its period, a point and its multipliers.

    Under periodic forcing, prove a periodic response. Finding none is unknown.

    Example:
      ands cycle examples/beer_oscillator.ands --from 1,1
    """
    from ...dynamics.cycle.question import cycle as find

    loaded, drive, _ = load_driven(model, values, inputs)
    result = find(
        loaded, start, digits=digits, section=section, period=period, inputs=drive, timeout=timeout
    )
    finish(result, as_json, certificate)


def crossing(
    pair: ModelFile,
    starts: Annotated[
        list[str],
        typer.Option("--from", metavar="POINT", help="The start; twice for two trajectories."),
    ],
    restart: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Start the second where the first is at this time."),
    ] = None,
    time: Annotated[
        str | None, typer.Option("--to", metavar="TIME", help="Search from -TIME to TIME.")
    ] = None,
    digits: Digits = 15,
    values: Set = None,
    inputs: Inputs = None,
    timeout: Timeout = 60,
    certificate: Certificate = None,
    as_json: AsJson = False,
) -> None:
    """Prove that a pair's planar visible trajectory crosses itself, or another one.

    The angle is proved nonzero, so the pair produces no dynamical system. Finding none is unknown.

    Example:
      ands crossing examples/example1.json --from 1/10,-1/20
    """
    from ...dynamics.crossing.question import crossing as find

    if len(starts) > 2:
        raise BadInput(f"--from is given {len(starts)} times; give one start, or two")
    loaded, drive, _ = load_driven(pair, values, inputs)
    result = find(
        loaded, *starts, restart=restart, time=time, inputs=drive, digits=digits, timeout=timeout
    )
    finish(result, as_json, certificate)


def plot(
    model: ModelFile,
    output: Picture,
    starts: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="POINT", help="The start of a trajectory. Repeatable."),
    ] = None,
    time: Annotated[
        str | None,
        typer.Option("--to", metavar="TIME", help="How long to follow; negative runs backward."),
    ] = None,
    box: Box = None,
    states: Annotated[
        str | None, typer.Option(metavar="NAMES", help="One to three states to show, as in x1,x3.")
    ] = None,
    nullclines: Annotated[
        bool | None, typer.Option(help="By default they are drawn in the plane, but not in space.")
    ] = None,
    equilibria: Annotated[bool, typer.Option(help="Mark the proved equilibria.")] = True,
    basins: Annotated[
        bool, typer.Option("--basins", help="Shade the starts in the plane whose limit is proved.")
    ] = False,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="A heading.")] = None,
    tube: Annotated[
        str | None,
        typer.Option(metavar="BOX", help="Draw instead the proved tube from these starts to TIME."),
    ] = None,
    inputs: Inputs = None,
    values: SetOrRange = None,
    timeout: Timeout = 60,
) -> None:
    """Draw a phase portrait, with trajectories, nullclines and equilibria.

    Example:
      ands plot examples/beer_oscillator.ands -o oscillator.png
    """
    from ...teaching import plot as plots

    driven = load_driven(model, values, inputs)
    picture = plots.plot(
        driven.model,
        starts or None,
        box=box,
        time=time,
        states=states,
        nullclines=nullclines,
        equilibria=equilibria,
        basins=basins,
        title=title,
        tube=tube,
        inputs=driven.inputs,
        timeout=timeout,
    )
    plots.save_figure(picture, output)
    say(f"Wrote {output}.")


def figure(
    number: Annotated[int, typer.Argument(metavar="NUMBER", help="1, 5, 7 or 8.")],
    output: Picture,
    title: Annotated[bool, typer.Option(help="Put the heading above the picture.")] = True,
) -> None:
    """Draw Figure 1, 5, 7 or 8 of the thesis.

    Example:
      ands figure 5 -o figure5.pdf
    """
    from ...formats.pictures import save_figure
    from ...teaching import figures

    save_figure(figures.figure(number, title=title), output)
    say(f"Wrote {output}. {figures.FIGURES[number].caption}")
