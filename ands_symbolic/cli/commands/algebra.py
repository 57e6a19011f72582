"""The commands of chapters 4 and 5: symmetry, reduction and equivalence."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ...algebra import equivalence, independence, irreducibility, membership, orbits, reduction
from ...algebra.parameters.space import DEFAULT_TIMEOUT
from ...formats.disk import naming
from ...formats.matrices import Model
from ...model.pair import as_representation
from ...model.representation import Representation
from ...model.system import SmoothSystem
from ...runtime.errors import BadInput
from ..models import load_model, load_models, load_systems, save_model, settings
from ..options import AsJson, Assume, Certificate, ModelFile, Output, Set, Timeout, UpTo
from ..outputs import output_path
from ..printing import finish, progress_bar
from ..status import warn

MAX_LISTED_MODELS = 1_000_000
_MOST_LISTED, _MOST_LISTED_ENTRIES = 48, 100_000


def equiv(
    first: Annotated[Path, typer.Argument(metavar="MODEL1", help="A model file.")],
    second: Annotated[Path, typer.Argument(metavar="MODEL2", help="The one to compare it with.")],
    up_to: UpTo = None,
    box: Annotated[
        str | None, typer.Option("--box", metavar="BOX", help="Compare only here: -1:1,-2:2.")
    ] = None,
    error: Annotated[
        str | None,
        typer.Option("--error", metavar="E", help="The distance allowed between the fields there."),
    ] = None,
    values: Set = None,
    assume: Assume = None,
    certificate: Certificate = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: AsJson = False,
) -> None:
    """Decide whether two models are the same A-NDS.

    That is the same vector field, in the same coordinates and time scale. --up-to coordinates
    allows a change y = P x + q, and --up-to time a speed s > 0. With --box and --error, the claim
    is instead that their Euclidean distance is at most E on the box.

    Examples:
      ands equiv examples/example3.ands examples/example3_tilde.json
      ands equiv examples/voltages.ands examples/rates.ands --up-to coordinates
    """
    if (box is None) != (error is None):
        raise BadInput("--box and --error go together, as in --box -1:1 --error 1e-3")
    paths = first, second
    if box is not None:
        from ...approximation.within import within  # imports NumPy

        one, two = (
            model if isinstance(model, SmoothSystem) else _ands(model, path)
            for model, path in zip(load_systems(paths, values, assume), paths, strict=True)
        )
        with progress_bar("Bounding the distance") as progress:
            bound = within(
                one, two, box=box, error=error, up_to=up_to, timeout=timeout, progress=progress
            )
        finish(bound, as_json, certificate)
    mu, nu = map(_ands, load_models(paths, values, assume), paths)
    finish(equivalence.equivalent(mu, nu, up_to=up_to, timeout=timeout), as_json, certificate)


def minimal(
    model: ModelFile,
    values: Set = None,
    assume: Assume = None,
    certificate: Certificate = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: AsJson = False,
) -> None:
    """Decide whether a model has the fewest hidden units that its activation allows.

    A logistic model may still equal a tanh model with fewer, and the reverse. A refutation names
    the units that break each of the conditions A to D.

    Example:
      ands minimal examples/beer_oscillator.ands
    """
    mu = _ands(load_model(model, values, assume), model)
    answer = irreducibility.minimal(mu, timeout=timeout)
    finish(answer, as_json, certificate)


def reduce(
    model: ModelFile,
    values: Set = None,
    assume: Assume = None,
    output: Output = None,
    certificate: Certificate = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: AsJson = False,
) -> None:
    """Find the one minimal representation in B^n, with the steps of section 5.2.

    With parameters there is one for each case; -o then needs --set or --assume to choose.

    Example:
      ands reduce examples/example4.ands
    """
    mu = _ands(load_model(model, values, assume), model)
    answer = reduction.reduce(mu, timeout=timeout)
    if output is not None:
        save_model(answer.model if answer.status == "proved" else None, output)
    finish(answer, as_json, certificate)


def orbit(
    model: ModelFile,
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit",
            metavar="K",
            min=0,
            max=MAX_LISTED_MODELS,
            help="List at most K. By default, as many as are short.",
        ),
    ] = None,
    as_given: Annotated[
        bool, typer.Option("--as-given", help="The orbit of this very model, reducible or not.")
    ] = False,
    values: Set = None,
    assume: Assume = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: AsJson = False,
) -> None:
    """Count and list all minimal representations of a model's A-NDS.

    A reducible model is reduced first, as by Python's minimal_models. Python's orbit is --as-given.

    Example:
      ands orbit examples/example3.ands
    """
    mu = _ands(load_model(model, values, assume), model)
    found = (orbits.orbit if as_given else orbits.minimal_models)(mu, timeout=timeout)
    if found.model.r < mu.r:
        warn(f"note: reduced first, from r = {mu.r:,}; --as-given counts the model's own orbit")
    if limit is None:
        entries = (mu.n + 1) * (mu.n + 2 * found.model.r)
        limit = max(1, _MOST_LISTED_ENTRIES // entries) if as_json else _MOST_LISTED
    listing = replace(found, listed=limit)  # to list is the work, so it is done within the limit
    if as_json:
        finish(replace(found, listed=0), as_json, more=listing.to_json())
    finish(found, as_json, text=repr(listing))


def member(
    model: ModelFile,
    visible: Annotated[
        int | None,
        typer.Option("--visible", metavar="N", help="Find every A, the first N units visible."),
    ] = None,
    values: Set = None,
    assume: Assume = None,
    certificate: Certificate = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: AsJson = False,
) -> None:
    """Decide whether a pair (W, A) lies in M_r^n, and so produces an A-NDS.

    A refutation names each entry of W that breaks equation (3.8), and by how much. With --visible,
    the claim is that some A puts W there, and the answer gives all of them.

    Examples:
      ands member examples/example1.json --visible 2
      ands member examples/arch.json
    """
    found = load_model(model, values, assume)
    if visible is None and not found.r:
        warn("All units are taken as visible; to ask for an A, add --visible N.")
    answer = (
        membership.member(found, timeout=timeout)
        if visible is None
        else membership.affine_maps(found, visible, timeout=timeout)
    )
    finish(answer, as_json, certificate)


def independent(
    functions: Annotated[
        list[str], typer.Argument(metavar="FUNCTION", help="Affine functions, such as 2x+1.")
    ],
    variables: Annotated[
        str | None,
        typer.Option(
            "--variables",
            metavar="X,Y",
            help="The names that vary; the rest are parameters. By default x, y, z, x1, x2, ...",
        ),
    ] = None,
    activation: Annotated[
        str, typer.Option("--activation", metavar="G", help="Such as tanh or logistic.")
    ] = "tanh",
    values: Set = None,
    assume: Assume = None,
    certificate: Certificate = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: AsJson = False,
) -> None:
    """Decide whether 1 and tanh of these functions are linearly independent (Lemma 4.3).

    A refutation gives the relation.

    Example:
      ands independent -x+1 x 2x+y
    """
    answer = independence.independent(
        functions,
        variables=variables,
        activation=activation,
        values=settings(values),
        assume=assume or (),
        timeout=timeout,
    )
    finish(answer, as_json, certificate)


def check(
    file: Annotated[
        Path, typer.Argument(metavar="CERTIFICATE", help="A file that --certificate wrote.")
    ],
    export: Annotated[
        Path | None,
        typer.Option(
            "--export",
            metavar="FILE",
            help="Also write the proof as .py (SymPy alone), .v (Rocq) or .tex.",
            callback=output_path,
        ),
    ] = None,
    timeout: Timeout = 600,
    as_json: AsJson = False,
) -> None:
    """Confirm that a certificate proves the answer that it states, and print that claim.

    The status is 0 for a valid certificate, also for one of a refutation, and 1 for any other.

    Example:
      ands reduce examples/example4.ands --certificate proof.json
      ands check proof.json --export proof.py
    """
    from ...checker import certificates

    answer = certificates.check(file, export=export, timeout=timeout)
    if export is not None and answer.export is None:
        warn(f"{export} was not written: only a valid certificate is exported")
    finish(answer, as_json)


def _ands(model: Model, path: Path) -> Representation:
    """The A-NDS of a model; a pair that has none is refused under its file's name."""
    with naming(path):
        return as_representation(model, any_size=True)
