"""The ``ands`` command: the table of commands, and what becomes of each way to end."""

from __future__ import annotations

import difflib
import functools
import importlib
import inspect
import io
import json
import os
import re
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from ..formats.ledger import ledger
from ..runtime.errors import BadInput, Undecided
from .status import (
    BAD_INPUT,
    CLOSED_PIPE,
    CRASH,
    INTERRUPTED,
    STATUS,
    guard_interrupts,
    interrupted,
    say,
    time_limit,
    warn,
)

GROUPS = {
    "Algebra": {
        "show": ("show", "Print a model as equations and matrices, and how it was read."),
        "equiv": ("algebra", "Decide whether two models are the same A-NDS."),
        "minimal": ("algebra", "Decide whether a model is irreducible, and so minimal."),
        "reduce": ("algebra", "Find the minimal representation, with the steps to it."),
        "orbit": ("algebra", "Count and list all minimal representations."),
        "symmetries": ("symmetries", "Find all changes of coordinates that keep a model."),
        "member": ("algebra", "Decide whether a full network lies in M_r^n."),
        "independent": ("algebra", "Decide whether 1 and some tanh terms are independent."),
        "check": ("algebra", "Confirm a certificate, without searching again."),
    },
    "Dynamics": {
        "flow": ("flow", "Enclose the state at a time, to any number of digits."),
        "reach": ("reach", "Decide whether all trajectories from a box avoid a condition."),
        "equilibria": ("portraits", "Find all equilibria, with their stability."),
        "bifurcations": ("bifurcations", "Find where the equilibria change with a parameter."),
        "cycle": ("portraits", "Prove that a periodic orbit exists."),
        "converges": ("converges", "Decide whether all trajectories have one limit."),
        "crossing": ("portraits", "Prove that a visible trajectory crosses itself."),
        "nds": ("identify", "Decide whether a pair produces a dynamical system."),
        "identify": ("identify", "Decide whether trajectories determine an A-NDS."),
    },
    "Learning": {
        "learn": ("learn", "Fit an A-NDS to trajectories."),
        "approximate": ("approximation", "Approximate any smooth system, with a proved bound."),
        "compress": ("approximation", "Use fewer hidden units, with a proved bound."),
    },
    "The thesis, and teaching it": {
        "verify": ("verify", "Check your own claim file, or the thesis, statement by statement."),
        "counterexample": ("counterexample", "Find a smallest counterexample to a claim."),
        "disguise": ("counterexample", "Make another representation of the same A-NDS."),
        "tutor": ("teaching", "Work through a proof, step by step."),
        "classroom": ("classroom", "Open the tutor in a browser, for yourself or for a class."),
        "report": ("teaching", "Write a checked claim file, or the thesis, as one HTML page."),
        "plot": ("portraits", "Draw a phase portrait."),
        "figure": ("portraits", "Redraw a figure of the thesis."),
    },
}
"""Each command's module, which is imported only to run it, and its line in ``ands --help``."""

COMMANDS = {name: entry for group in GROUPS.values() for name, entry in group.items()}

_HELP = """\
Usage: ands COMMAND [ARGUMENTS] [OPTIONS]

Exact answers about continuous-time recurrent networks (affine neural dynamical systems).
{groups}

`ands COMMAND --help` gives the options and an example; `ands --version` gives the version.
Exit status: 0 proved or done, 1 refuted, 2 bad input, 3 unknown."""


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # τ and Ā, where the terminal has none
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that we clean up
    guard_interrupts()
    status = run(sys.argv[1:])
    if status in (CLOSED_PIPE, CRASH):
        # Python flushes once more as it exits, and would complain if that failed again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.exit(status)


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        status = _answered(arguments)
        print(end="", flush=True)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return CLOSED_PIPE
    except OSError as error:
        warn(f"error: {error}")
        return CRASH
    except Exception:  # noqa: BLE001  Python's own status for a crash is 1, which means refuted.
        if interrupted.is_set():
            return INTERRUPTED
        warn(traceback.format_exc() + "This is a fault in ands-symbolic, and not an answer.")
        return CRASH
    return status


def _answered(arguments: Sequence[str]) -> int:
    try:
        _dispatch(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    except BadInput as error:
        warn(f"error: {error}")
        return BAD_INPUT
    except (Undecided, MemoryError) as error:
        reason = str(error) if isinstance(error, Undecided) else "the memory ran out"
        as_json = json.dumps({"verdict": "unknown", "reason": reason})
        say(as_json if "--json" in arguments else f"unknown: {reason}")
        return STATUS["unknown"]
    return 0


def _dispatch(arguments: Sequence[str]) -> None:
    match arguments:
        case []:
            warn(_overview())
            raise SystemExit(BAD_INPUT)
        case ["--help" | "-h", *_] | ["help"]:
            say(_overview())
        case ["help", name, *_]:
            _dispatch([name, "--help"])
        case ["--version", *_]:
            from importlib.metadata import version

            say(f"ands-symbolic {version('ands-symbolic')}")
        case [name, *rest] if name in COMMANDS:
            function = command_function(name)
            with ledger():  # the options reserve their outputs as they are parsed
                values = _parsed(name, function, rest)
                with time_limit(values.get("timeout")):
                    function(**values)
        case [name, *_]:
            meant = difflib.get_close_matches(name, COMMANDS, 1, 0.5)
            hint = f"did you mean {meant[0]}? " if meant and not name.startswith("-") else ""
            raise BadInput(f"{name!r:.40} is not a command; {hint}`ands --help` lists them")


def command_function(name: str) -> Callable[..., None]:
    module = importlib.import_module(f".commands.{COMMANDS[name][0]}", __package__)
    function: Callable[..., None] = getattr(module, name)
    return function


def _overview() -> str:
    groups = (
        f"\n{title}:" + "".join(f"\n  {name:16}{line}" for name, (_, line) in group.items())
        for title, group in GROUPS.items()
    )
    return _HELP.format(groups="\n".join(groups))


def _parsed(name: str, function: Callable[..., None], words: Sequence[str]) -> dict[str, Any]:
    """The function's arguments. Typer only parses: it would end a failed run with status 1."""
    import typer

    values: dict[str, Any] = {}

    @functools.wraps(function)
    def keep(**given: Any) -> None:
        values.update(given)
        raise _Parsed

    # Click rewraps each paragraph, unless it starts with \b.
    paragraphs = (inspect.getdoc(function) or "").split("\n\n")
    kept = (f"\b\n{p}" if re.search(r"^(?: |\$|ands )", p, re.M) else p for p in paragraphs)
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    settings = {"help_option_names": ["--help", "-h"], "max_content_width": 100}
    app.command(name, help="\n\n".join(kept), context_settings=settings)(keep)
    command = typer.main.get_command(app)
    try:
        command.main(_options_first(words, command.params), prog_name=f"ands {name}")
    except SystemExit as stop:
        if stop.code == 1:
            raise BrokenPipeError from None
        raise
    except _Parsed:
        pass
    return values


class _Parsed(Exception):
    """The command line is valid, and its values are kept."""


def _options_first(words: Sequence[str], parameters: Sequence[Any]) -> list[str]:
    """The words with ``--`` before the arguments, so that one such as -x+1 is no option."""
    widths = {"-h": 0} | {
        flag: 0 if p.is_flag or p.count else p.nargs
        for p in parameters
        if p.param_type_name == "option"
        for flag in p.opts + p.secondary_opts
    }
    options: list[str] = []
    arguments: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            arguments += rest
        elif word in widths or word.startswith("--"):
            width = widths.get(word, 0)
            given = [value for _, value in zip(range(width), rest, strict=False)]
            if len(given) < width or widths.keys() & {x for x in given if x.startswith("--")}:
                raise BadInput(f"{word} needs a value after it")
            options += [word, *given]
        else:
            arguments.append(word)
    return [*options, "--", *arguments]
