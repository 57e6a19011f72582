"""The commands that make examples: counterexample and disguise."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from ...formats.disk import write_atomically
from ...formats.files import file_content
from ...formats.matrices import Model, to_json
from ...model.pair import Pair
from ...model.result import indented
from ...runtime.errors import BadInput
from ..models import load_model, save_model
from ..options import AsJson, Assume, ModelFile, Output, Set, Timeout, UpTo
from ..outputs import make_folder, model_path, reserve_default
from ..printing import finish, print_json
from ..status import lift_time_limit, say, warn


def _count(flag: str, meaning: str) -> Any:
    return typer.Option(flag, metavar="COUNT", help=meaning)


def counterexample(
    claim: Annotated[
        str | None,
        typer.Argument(metavar="[CLAIM]", help="A name from the list, or your own claim."),
    ] = None,
    visible: Annotated[int | None, _count("--visible", "Visible units in the witness.")] = None,
    hidden: Annotated[int | None, _count("--hidden", "Hidden units in the witness.")] = None,
    seed: Annotated[
        str | None,
        typer.Option(
            "--seed", metavar="SEED", help="A number or a name; each gives a witness of its own."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="Save the witness' models: w.json gets the first, and w-NAME.json each other. "
            "A path without an ending is a folder, which gets NAME.json for each.",
        ),
    ] = None,
    timeout: Timeout = 30,
    as_json: AsJson = False,
) -> None:
    """Find a smallest exact counterexample to a tempting claim; without CLAIM, list the claims.

    The exit status is 1 when the claim is refuted, as it should be.

    Example:
      ands counterexample condition-d --visible 2 --seed 7
      ands counterexample "forall(m in networks(n=1, r=1), count(equilibria(m)) <= 3)"
    """
    from ...claims import refuting

    if claim is None:
        if (visible, hidden, seed, output) != (None,) * 4:
            raise BadInput("these options need a CLAIM; `ands counterexample` lists them")
        finish(refuting.counterexample(), as_json)
    if output is not None and not _is_folder(output):
        model_path(output)
    found = refuting.counterexample(
        claim,
        visible=visible,
        hidden=hidden,
        seed=None if seed is None else _seed(seed),
        timeout=timeout,
    )
    lift_time_limit()
    if output is not None:
        _save_all(getattr(found, "models", {}), output)
    finish(found, as_json)


def disguise(
    model: ModelFile,
    seed: Annotated[str, typer.Option("--seed", metavar="SEED", help="A number or a name.")] = "0",
    dead: Annotated[int | None, _count("--dead", "Units without outgoing weights.")] = None,
    constant: Annotated[int | None, _count("--constant", "Units without incoming weights.")] = None,
    visible: Annotated[int | None, _count("--visible", "Copies of visible units.")] = None,
    split: Annotated[int | None, _count("--split", "Copies of hidden units.")] = None,
    cancelling: Annotated[int | None, _count("--cancelling", "Pairs that cancel.")] = None,
    shuffle: Annotated[bool, typer.Option(help="Relabel the hidden units.")] = True,
    flip: Annotated[bool, typer.Option(help="Flip about half of the hidden units.")] = True,
    rational: Annotated[
        bool, typer.Option(help="Give constant units the bias 0, so that no tanh enters w0.")
    ] = True,
    up_to: UpTo = None,
    values: Set = None,
    assume: Assume = None,
    output: Output = None,
    as_json: AsJson = False,
) -> None:
    """Make another representation of the same A-NDS, for an exercise or to test a tool.

    With no count, a fifth of the hidden units are split and one of each other kind is added.
    With any count, the kinds that have none are left out.

    Example:
      ands disguise examples/example3.ands --seed 7 --split 1 --dead 1
    """
    from ...search.disguise import disguise as disguised

    mu = disguised(
        load_model(model, values, assume),
        seed=_seed(seed),
        dead=dead,
        constant=constant,
        visible=visible,
        split=split,
        cancelling=cancelling,
        shuffle=shuffle,
        flip=flip,
        rational=rational,
        up_to=up_to,
    )
    save_model(mu, output)
    if as_json:
        print_json({"n": mu.n, "r": mu.r, "model": to_json(mu)})
    else:
        say("\n".join([repr(mu), *indented(mu.summary())]))


def _seed(seed: str) -> int | str:
    """So that --seed 7 is Python's seed=7."""
    try:
        return int(seed)
    except ValueError:
        return seed


def _is_folder(path: Path) -> bool:
    return path.is_dir() or not path.suffix


def _save_all(models: dict[str, Model], output: Path) -> None:
    if not models:
        save_model(None, output)
        return
    if output.suffix.lower() in (".ands", ".txt") and Pair in map(type, models.values()):
        raise BadInput(f"{output}: this witness is a pair, which equations cannot hold; use .json")
    if _is_folder(output):
        make_folder(output)
        paths = [output / f"{name}.json" for name in models]
    else:
        paths = [output, *(output.with_stem(f"{output.stem}-{name}") for name in [*models][1:])]
    contents = list(map(file_content, models.values(), paths))
    for path, content in zip(paths, contents, strict=True):
        if path != output:
            reserve_default(path, "delete it, or give -o another name", content)
    for path, content in zip(paths, contents, strict=True):
        write_atomically(path, content)
    warn(f"Wrote {', '.join(map(str, paths))}.")
