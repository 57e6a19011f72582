"""The command that finds a model's own symmetries."""

from __future__ import annotations

from ...algebra.coordinates.symmetries import symmetries as find_symmetries
from ...algebra.parameters.space import DEFAULT_TIMEOUT
from ..models import load_model
from ..options import AsJson, Certificate, ModelFile, Set, Timeout
from ..printing import finish, progress_bar


def symmetries(
    model: ModelFile,
    values: Set = None,
    certificate: Certificate = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: AsJson = False,
) -> None:
    """Find all changes of coordinates y = P x + q that keep a model's field.

    They are counted, and given by generators. If there are infinitely many, those that move no
    unit are given as a family with parameters. For the relabellings of hidden units, which leave
    the states alone, see `ands orbit`.

    Example:
      ands symmetries examples/example12.json
    """
    mu = load_model(model, values, None)
    with progress_bar("Searching") as progress:
        answer = find_symmetries(mu, timeout=timeout, progress=progress)
    finish(answer, as_json, certificate)
