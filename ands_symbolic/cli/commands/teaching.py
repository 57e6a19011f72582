"""``ands tutor`` and ``ands report``."""

from __future__ import annotations

import contextlib
import importlib
import io
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...runtime.errors import BadInput
from ..options import AsJson, Timeout, output_option
from ..outputs import output_path, reserve_default
from ..printing import finish, progress_bar
from ..status import say, warn

if TYPE_CHECKING:
    from ...teaching.tutor.session import Tutor

_REPORT = Path("thesis.html")


def tutor(
    statement: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID]", help="Such as prop-4.4, or a claim file FILE.md. Without it, the map."
        ),
    ] = None,
    progress: Annotated[
        Path | None,
        typer.Option(
            "--progress", metavar="FILE", help="Keep the progress here, not in your data folder."
        ),
    ] = None,
) -> None:
    """Read a proof step by step, then learn to write it.

    Type an answer, or next, back, hint, why, reveal, example, map, help or quit. The rungs are
    order, justify, fill, prove and flaw. Your place is saved after every action. Lines may also
    come from a pipe.

    Example: ands tutor prop-4.4
    """
    from ...papers import is_claim_file
    from ...teaching.tutor.course import load_course
    from ...teaching.tutor.session import Tutor

    course = None
    if statement is not None and is_claim_file(statement):
        course, statement = load_course(statement), None
    session = Tutor(progress_file=progress, course=course)
    if sys.stdin is None:
        raise BadInput("the tutor needs its standard input, which is closed")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    _converse(session, statement)
    if session.progress_file and session.progress_file.exists():
        say(f"Your progress is saved in {session.progress_file}")


def _converse(session: Tutor, statement: str | None) -> None:
    from ...teaching.tutor.views import Reply
    from .tutor_screen import draw, transcript

    live = sys.stdin.isatty() and sys.stdout.isatty()
    if live:
        with contextlib.suppress(ImportError):  # Windows has line editing without it
            importlib.import_module("readline")
    reply = Reply("moved") if statement is None else session.open(session.course.resolve(statement))
    warned: set[str] = set()
    line, aside = "", False
    while reply.kind != "quit":
        if live:
            aside = draw(session, reply, line, shutil.get_terminal_size())
        else:
            say(transcript(session, reply))
            for warning in set(session.warnings) - warned:
                warn(warning)
            warned.update(session.warnings)
        try:
            line = input("> " if live else "").removeprefix("\ufeff")
        except EOFError:
            say()
            return
        if not live:
            say(f"> {line}")
        reply = session.show() if aside and not line.strip() else session.do(line)


def report(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE.md]", help="A claim file. Without it, the thesis."),
    ] = None,
    output: Annotated[
        Path | None,
        output_option(output_path, f"The page. By default FILE.html or {_REPORT}, if it is new."),
    ] = None,
    title: Annotated[
        str | None, typer.Option("--title", metavar="TEXT", help="A heading of your own.")
    ] = None,
    figures: Annotated[
        bool, typer.Option("--figures/--no-figures", help="Redraw the thesis' figures.")
    ] = True,
    timeout: Timeout = 300,
    as_json: AsJson = False,
) -> None:
    """Check a claim file or the whole thesis, and write it as one HTML page that works offline.

    Example: ands report -o thesis.html
    """
    from ...papers import is_claim_file
    from ...teaching import calls

    if file is not None and not is_claim_file(file):
        raise BadInput(f"{file}: a claim file's name ends in .md; the page's name goes after -o")
    if output is None:
        output = _REPORT if file is None else file.with_suffix(".html")
        reserve_default(output, f"to replace it, add -o {output}")
    with progress_bar("Checking and drawing") as progress:
        page = calls.report(
            file, output, title=title, figures=figures, timeout=timeout, progress=progress
        )
    finish(page, as_json)
