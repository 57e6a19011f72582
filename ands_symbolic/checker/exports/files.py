"""From a checked certificate to a file, in the language that the file's ending names."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from ...formats.disk import FilePath, check_writable
from ...model.result import Json
from ...runtime.errors import BadInput, Undecided
from ..claim import Claim
from .notation import MARK
from .paragraph import Paragraph
from .rocq_file import RocqFile
from .script import Script

_LANGUAGES: dict[str, tuple[str, Callable[[Claim], Script | RocqFile | Paragraph]]] = {
    ".py": ("python", Script),
    ".v": ("rocq", RocqFile),
    ".tex": ("latex", Paragraph),
}
"""For each ending, the function that a kind must have, and what that function fills."""


def check_export_path(path: FilePath) -> None:
    """Refuse an unknown ending, and a file that is no export: it may be somebody's paper."""
    target = Path(path)
    if target.suffix not in _LANGUAGES:
        raise BadInput(f"{path}: the name of an export must end in {', '.join(_LANGUAGES)}")
    check_writable(path)
    if target.is_file():
        try:
            with target.open("rb") as file:
                first_line = file.readline(2 * len(MARK))
        except OSError as error:
            raise BadInput(f"{path}: cannot be read: {error.strerror}") from None
        if first_line and MARK.encode() not in first_line:
            raise BadInput(f"{path} is not an export, and would be lost; name a new file")


def exported(certificate: Json, checker: str, claim: Claim, path: FilePath) -> str:
    """The text for this file, or ``Undecided`` with the reason why there is none."""
    module = f"{__package__}.kinds.{checker}"
    if find_spec(module) is None:
        raise Undecided(f"a certificate of kind {certificate['kind']} has no exports")
    if "cases" in certificate:
        raise Undecided("a proof by cases on parameters has no exports")
    function, writer = _LANGUAGES[Path(path).suffix]
    document = writer(claim)
    getattr(importlib.import_module(module), function)(certificate, document)
    return document.text()
