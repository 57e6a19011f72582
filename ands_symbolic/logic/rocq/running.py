"""Runs Rocq on the sources from scratch, and reads what it says that they rest on."""

from __future__ import annotations

import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from pathlib import Path

from ...model.result import Json
from ...runtime.budget import current, spend
from ...runtime.errors import BadInput, OutOfTime
from ...runtime.turn import aside
from ...runtime.workers import cores
from ..definitions import Theory
from ..outside import Confirmed, assumptions
from ..statements import Library
from ..status import Status
from ..terms import Term
from .sources import AUDIT, LIBRARY, Sources

ALLOWED_AXIOMS = frozenset(
    {
        "ClassicalDedekindReals.sig_forall_dec",
        "ClassicalDedekindReals.sig_not_dec",
        "Classical_Prop.classic",
        "FunctionalExtensionality.functional_extensionality_dep",
    }
)
"""Those on which the real numbers of Rocq's standard library rest."""

HOW_TO_INSTALL = (
    "this needs Rocq (Coq 8.16), with its compiler coqc on the PATH, and its library Coquelicot. "
    "On Debian 12: apt-get install coq libcoq-coquelicot. With opam: opam install coq.8.16.1 "
    "coq-coquelicot"
)

_GLANCE_SECONDS = 0.02
"""Between looks at the compilers. Each file takes at least ten times as long."""

_MESSAGE_LENGTH = 600
"""Enough for the place and the cause of an error, without all of Rocq's context."""


class _Refused(Exception):
    """Rocq did not accept a file, or the proofs rest on more than they may."""


@dataclass(frozen=True)
class RocqRun:
    """What Rocq proved. If anything failed that is nothing, since all must hold of one meaning."""

    unproved: tuple[str, ...]
    proved: Mapping[str, Term] = field(default_factory=dict, repr=False)
    axioms: tuple[str, ...] = ()
    status: Status = Status.ALL_SIZES
    fault: str = ""

    @property
    def confirmed(self) -> Confirmed:
        return Confirmed("Rocq", self.proved)

    def summary(self) -> str:
        if self.fault:
            return f"Rocq confirmed nothing: {self.fault}"
        total = len(self.proved) + len(self.unproved)
        rest = f" It has no proof of: {', '.join(self.unproved)}." if self.unproved else ""
        return (
            f"Rocq proved {len(self.proved)} of the {total} facts, definitions and cited steps, "
            f"from the axioms of the classical real numbers alone.{rest}"
        )

    def to_json(self) -> Json:
        return {
            "proved": list(self.proved),
            "unproved": list(self.unproved),
            "axioms": list(self.axioms),
            "fault": self.fault or None,
        }


def is_installed() -> bool:
    return shutil.which("coqc") is not None


def confirm(library: Library, folder: Path) -> RocqRun:
    """Have Rocq prove what the kernel assumes of this library, from the proofs under the folder.

    A definition behind a proved formula needs a proof too: without it, the symbol could have one
    meaning for Rocq and another for the kernel.
    """
    formulas = assumptions(library)
    run = prove(formulas, folder)
    if run.fault:
        return run
    behind = Theory(library.facts).behind(run.proved.values())
    if missing := [fact.name for fact in behind if fact.name not in run.proved]:
        fault = f"its proofs use definitions that it has not proved: {', '.join(missing)}."
        return RocqRun(tuple(formulas), status=Status.REJECTED, fault=fault)
    return run


def prove(formulas: Mapping[str, Term], folder: Path) -> RocqRun:
    """Have Rocq check the proofs under the folder against these formulas, within the budget."""
    if not is_installed():
        raise BadInput(HOW_TO_INSTALL)
    sources = Sources.read(folder, formulas)
    try:
        with tempfile.TemporaryDirectory(prefix="ands-rocq-") as scratch:
            sources.write(Path(scratch))
            _compile(sources, Path(scratch))
            axioms = _axioms(_log(Path(scratch), AUDIT).read_text(encoding="utf-8"))
    except (_Refused, OutOfTime) as error:
        status = Status.REJECTED if isinstance(error, _Refused) else Status.UNDECIDED
        return RocqRun(tuple(formulas), status=status, fault=str(error))
    unproved = tuple(name for name in formulas if name not in sources.offered)
    return RocqRun(unproved, {name: formulas[name] for name in sources.offered}, axioms)


def _compile(sources: Sources, scratch: Path) -> None:
    """Each module after those that it requires, on all cores. No compiler outlives the call."""
    order = TopologicalSorter({module: sources.required_by(module) for module in sources.files})
    order.prepare()
    waiting: list[str] = []
    running: dict[str, subprocess.Popen[bytes]] = {}
    done = 0
    try:
        while order.is_active():
            spend()
            waiting += order.get_ready()
            while waiting and len(running) < cores():
                module = waiting.pop(0)
                running[module] = _started(module, scratch)
            with aside():
                time.sleep(_GLANCE_SECONDS)
            for module in [name for name, process in running.items() if process.poll() is not None]:
                if running.pop(module).returncode:
                    raise _failure(sources, module, scratch)
                order.done(module)
                done += 1
                current().report(done / len(sources.files))
    finally:
        for process in running.values():
            process.kill()
            process.wait()


def _log(scratch: Path, module: str) -> Path:
    return scratch / f"{module}.log"


def _started(module: str, scratch: Path) -> subprocess.Popen[bytes]:
    command = ["coqc", "-q", "-noglob", "-w", "none", "-Q", ".", LIBRARY, f"{module}.v"]
    with _log(scratch, module).open("wb") as log:
        return subprocess.Popen(
            command, cwd=scratch, stdin=subprocess.DEVNULL, stdout=log, stderr=subprocess.STDOUT
        )


def _failure(sources: Sources, module: str, scratch: Path) -> Exception:
    said = " ".join(_log(scratch, module).read_text(encoding="utf-8", errors="replace").split())
    if re.search(r"(physical path|locate library).*Coquelicot", said):
        return BadInput(HOW_TO_INSTALL)
    line = re.search(r"line (\d+)", said)
    place = sources.heading(module, int(line[1])) if line else None
    return _Refused(f"it rejects {place or module}. {said[:_MESSAGE_LENGTH]}")


def _axioms(printed: str) -> tuple[str, ...]:
    """From the answer to ``Print Assumptions``, where all but the start of an entry is indented.

    An ``Admitted`` lemma is such an entry, and so is a definition for which a check was turned off.

    >>> _axioms("Axioms:\\nClassical_Prop.classic : forall P : Prop,\\n  P \\\\/ ~ P")
    ('Classical_Prop.classic',)
    """
    if printed.strip() == "Closed under the global context":
        return ()
    heading, _, entries = printed.partition("\n")
    if heading != "Axioms:":
        raise _Refused(f"it did not list the axioms. {printed[:_MESSAGE_LENGTH]}")
    axioms = set(re.findall(r"^\S+", entries, re.MULTILINE))
    if others := sorted(axioms - ALLOWED_AXIOMS):
        raise _Refused(f"the proofs assume {', '.join(others)}, beyond the classical real numbers.")
    return tuple(sorted(axioms))
