"""How a command prints any result, and its progress."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from ..formats.disk import write_atomically
from ..formats.jsontext import json_text
from ..model.result import Json, Result
from ..model.verdict import Verdict
from ..runtime.errors import Undecided
from .status import STATUS, lift_time_limit, say, warn


def finish(
    result: Result,
    as_json: bool,
    certificate: Path | None = None,
    *,
    text: str | None = None,
    more: Json | None = None,
) -> NoReturn:
    """Write the certificate, print the result, and exit with the status of its outcome.

    ``text`` is printed in place of the result's own, and ``more`` adds to its JSON.
    """
    lift_time_limit()
    outcome = result.outcome
    if certificate is not None and isinstance(result, Verdict):
        try:
            write_atomically(certificate, json_text(result.certificate()) + "\n")
        except Undecided as error:
            warn(f"{certificate} was not written: {error}")
            outcome = "unknown"  # or a script would go on to check a stale file
    if as_json:
        print_json(result.to_json() | (more or {}))
    else:
        say(repr(result) if text is None else text)
    raise SystemExit(STATUS[outcome])


def print_json(data: dict[str, Any]) -> None:
    limit = sys.get_int_max_str_digits()
    # A count such as 2^r r! may be very long. A command has its process to itself.
    sys.set_int_max_str_digits(0)  # noqa: TID251
    try:
        print(json.dumps(data))
    finally:
        sys.set_int_max_str_digits(limit)  # noqa: TID251


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], None] | None]:
    """A ``progress=`` callback that draws on standard error, or None if that is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(description), total=1.0)
        yield lambda done: bar.update(task, completed=done)
