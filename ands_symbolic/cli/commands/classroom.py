"""``ands classroom``."""

from __future__ import annotations

import sys
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from ..status import say


def classroom(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE.md]", help="A claim file to teach. Without it, the thesis."),
    ] = None,
    host: Annotated[
        str,
        typer.Option("--host", metavar="ADDRESS", help="This machine's address, to admit a class."),
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option("--port", metavar="N", help="0 is any free one.")] = 8642,
    folder: Annotated[
        Path | None,
        typer.Option("--folder", metavar="DIR", help="Where the class is kept."),
    ] = None,
    answer_seconds: Annotated[
        float, typer.Option("--answer-seconds", metavar="S", help="Cut an answer off after this.")
    ] = 30,
    browser: Annotated[
        bool, typer.Option("--browser/--no-browser", help="Open your own tutor.")
    ] = True,
) -> None:
    """Open the tutor in a browser, for yourself or for a class.

    It prints three links: yours, the students' and the lecturer's. Nobody gets in without one.
    Progress is saved after every action. Ctrl-C stops the server.

    Example: ands classroom
    """
    from ...teaching.classroom.server import Classroom

    with Classroom(
        file, host=host, port=port, folder=folder, answer_seconds=answer_seconds
    ) as room:
        say(f"Your own tutor:    {room.link}")
        say(f"For students:      {room.class_link}")
        say(f"For the lecturer:  {room.lecturer_link}")
        if room.is_local:
            say("Only this machine can connect. To admit a class, add --host and its address.")
        say(f"The class is kept in {room.folder}. Ctrl-C stops the server.")
        sys.stdout.flush()
        if browser:  # some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=[room.link], daemon=True).start()
        room.wait()
