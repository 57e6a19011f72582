"""``ands verify``."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, NoReturn

import typer

from ...formats.disk import write_atomically
from ...formats.jsontext import json_text
from ...model.result import counted
from ...papers import is_claim_file
from ...runtime.budget import Budget
from ...runtime.errors import BadInput
from ..options import AsJson, Timeout
from ..outputs import certificate_path, folder_path, make_folder
from ..printing import finish, progress_bar
from ..status import lift_time_limit, warn


def verify(
    ids: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE.md | ID", help="A claim file; or prop-4.4, example-3 and so on."
        ),
    ] = None,
    facts: Annotated[
        bool,
        typer.Option(
            "--facts", help="List what the proofs use without proof; or search by a word."
        ),
    ] = False,
    rocq: Annotated[
        bool, typer.Option("--rocq", help="Have Rocq (Coq) prove those facts first.")
    ] = False,
    certificates: Annotated[
        Path | None,
        typer.Option(
            "--certificates",
            metavar="FOLDER",
            help="Write the certificates of a file's claims.",
            callback=folder_path,
        ),
    ] = None,
    timeout: Timeout = 300,
    as_json: AsJson = False,
) -> None:
    """Check your own claim file, or the thesis, statement by statement.

    Without an argument, all the thesis is checked and shown in a table. One ID shows its steps.

    Example: ands verify prop-4.4
    """
    if ids and any(map(is_claim_file, ids)):
        if facts or rocq or ids[1:]:
            raise BadInput("a claim file stands alone, with no other file, ID, --facts or --rocq")
        _verify_file(ids[0], certificates, as_json)
    if certificates is not None:
        raise BadInput("--certificates is for a claim file, as in: ands verify paper.md")
    from ...lemmas.lookup import is_search, search
    from ...teaching import verify as checking
    from ...teaching.explaining import listed

    if facts and ids and not rocq and is_search(ids):
        finish(search(*ids), as_json)
    with progress_bar("Checking") as progress:
        result = checking.verify(*ids or (), rocq=rocq, timeout=timeout, progress=progress)
    lift_time_limit()
    used = checking.facts(result if ids else None) if facts else []
    entries = [listed(fact, result.rocq) for fact in used]
    text = None if as_json else "\n\n".join([repr(result), *entries])
    finish(result, as_json, text=text, more={"facts": [f.to_json() for f in used]} if facts else {})


def _verify_file(path: str, folder: Path | None, as_json: bool) -> NoReturn:
    from ...papers.checking import check_paper
    from ...papers.reading import load_paper

    paper = load_paper(path)
    if folder is not None:
        make_folder(folder)
    with progress_bar("Checking") as progress, Budget(None, progress).enforced():
        checked = check_paper(paper)
    lift_time_limit()
    if folder is None:
        finish(checked, as_json)
    files = {folder / f"{name}.json": x for name, x in checked.certificates().items()}
    for file in files:
        certificate_path(file)
    for file, certificate in files.items():
        write_atomically(file, json_text(certificate) + "\n")
    warn(f"Wrote {counted(len(files), 'certificate')} to {folder}.")
    if lacking := [str(s.line) for s in checked if not s.certificates]:
        warn(f"There is none for line{'s' * (len(lacking) != 1)} {', '.join(lacking)}.")
    finish(checked, as_json, more={"certificates": list(map(str, files))})
