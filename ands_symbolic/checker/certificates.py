"""``check``: from a certificate to the claim that it proves."""

from __future__ import annotations

import importlib
import os
from dataclasses import dataclass
from typing import Any

from ..exact.ambiguity import tolerating
from ..formats.disk import FilePath, read_text, write_atomically
from ..formats.jsontext import parse_json
from ..model.result import Json
from ..model.verdict import CERTIFICATE_FORMAT, Verdict
from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import BadInput, Undecided, quoted
from .claim import Rejected

_CHECKERS = {
    "equiv": "equivalence",
    "change": "change",
    "symmetries": "symmetries",
    "minimal": "minimality",
    "reduce": "reduction",
    "member": "membership",
    "independent": "independence",
    "nds": "nds",
    "identify": "identify",
    "bifurcations": "bifurcations",
    "bound": "bound",
    "reach": "reach",
    "equilibria": "equilibria",
    "converges": "converges",
    "cycle": "cycle",
    "crossing": "crossing",
}
"""The module that checks each kind. It is imported when needed."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Check(Verdict):
    """*Proved* if the certificate proves the answer that it states, be that proved or refuted."""

    claim: str | None = None
    export: str | None = None
    """The file to which the proof was written."""

    def details(self) -> Json:
        return {"claim": self.claim} | ({"export": self.export} if self.export else {})

    def lines(self) -> list[str]:
        return [
            f"{title}: {x}" for title, x in (("Claim", self.claim), ("Export", self.export)) if x
        ]


@long_call
def check(
    certificate: Json | str | os.PathLike[str],
    *,
    export: FilePath | None = None,
    timeout: float | None = 600.0,
    progress: Progress | None = None,
) -> Check:
    """Re-check a certificate, or the file that holds one, without searching.

    If it is valid, ``export`` gets a proof that stands alone: a SymPy script (``.py``), a Rocq file
    (``.v``) or a paragraph (``.tex``). What that format cannot express raises ``Undecided``.

    >>> from ands_symbolic import Representation, minimal
    >>> check(minimal(Representation([[0, 0, 1]], [[1, 1]])).certificate()).status
    'proved'
    """
    budget = Budget(timeout, progress)
    if export is not None:
        from .exports import files  # imports SymPy

        files.check_export_path(export)
    data: Any = certificate
    if isinstance(certificate, str | os.PathLike):
        data = parse_json(read_text(certificate))
    if not isinstance(data, dict) or not {"format", "kind", "verdict"} <= set(data):
        raise BadInput(
            'this is not a certificate, which has the keys "format", "kind" and "verdict"; '
            "write one with --certificate FILE"
        )
    if type(data["format"]) is not int or data["format"] != CERTIFICATE_FORMAT:
        raise BadInput(
            f"this release reads certificates of format {CERTIFICATE_FORMAT}, "
            f"not {quoted(data['format'], 20)}; upgrade ands-symbolic"
        )
    if not isinstance(data["kind"], str) or data["kind"] not in _CHECKERS:
        raise BadInput(f"unknown kind {quoted(data['kind'])}; the kinds are {', '.join(_CHECKERS)}")
    checker = importlib.import_module(f".{_CHECKERS[data['kind']]}", __package__)
    try:
        if data["verdict"] not in ("proved", "refuted"):
            raise Rejected('its verdict must be "proved" or "refuted"')
        # The claim shows what was read, so no name or product in a certificate needs refusing.
        with budget.enforced(), tolerating():
            claim = checker.check(data)
    except (Rejected, BadInput, Undecided) as error:
        if isinstance(error, Undecided) or not budget.remaining():
            return Check(status="unknown", reason=f"the certificate could not be checked: {error}.")
        return Check(status="refuted", reason=f"the certificate is rejected: {error}.")
    if export is not None:
        try:
            with budget.enforced(), tolerating():
                proof = files.exported(data, _CHECKERS[data["kind"]], claim, export)
        except Undecided as error:
            valid = f"the certificate is valid, but {export} was not written"
            raise Undecided(f"{valid}: {error}.") from None
        write_atomically(export, proof)
    return Check(
        status="proved",
        reason="the certificate is valid.",
        claim=claim.statement,
        export=None if export is None else os.fspath(export),
        rests_on=claim.rests_on,
    )
