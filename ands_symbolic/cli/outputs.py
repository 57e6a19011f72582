"""Options that name an output. Their Typer callbacks refuse a bad one before the work starts."""

from __future__ import annotations

import json
from pathlib import Path

from ..formats.disk import MAX_FILE_BYTES, reserve
from ..formats.files import check_model_path
from ..runtime.errors import BadInput

_CERTIFICATE_KEYS = {"format", "kind", "verdict"}


def output_path(path: Path | None) -> Path | None:
    if path is not None:
        reserve(path)
    return path


def model_path(path: Path | None) -> Path | None:
    if path is not None:
        check_model_path(path)
    return output_path(path)


def picture_path(path: Path | None) -> Path | None:
    if path is not None:
        from ..formats.pictures import picture_format

        picture_format(path)
    return output_path(path)


def certificate_path(path: Path | None) -> Path | None:
    """No ending marks a certificate, and a forgotten name would make a model take its place."""
    if path is not None:
        reserve(path, _check_is_certificate)
    return path


def folder_path(path: Path | None) -> Path | None:
    """Each file in it is reserved once its name is known."""
    if path is not None and path.exists() and not path.is_dir():
        raise BadInput(f"{path} is a file; give the name of a folder")
    return path


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{path}: this folder cannot be made: {error.strerror}") from None


def reserve_default(path: Path, remedy: str, content: bytes | None = None) -> None:
    """Reserve a name that the user did not type. It replaces no file but one with this content."""

    def guard(existing: Path) -> None:
        if content is None or _content(existing) != content:
            raise BadInput(f"{existing} exists, and would be lost; {remedy}")

    reserve(path, guard)


def _check_is_certificate(existing: Path) -> None:
    try:
        data = json.loads(_content(existing), parse_int=str)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or not data.keys() >= _CERTIFICATE_KEYS:
        raise BadInput(
            f"{existing} is not a certificate, and would be lost; "
            "put the name of a new file after --certificate"
        )


def _content(existing: Path) -> bytes:
    """What an output would replace. It is no input, so it stays out of the ledger."""
    try:
        return existing.read_bytes() if existing.stat().st_size <= MAX_FILE_BYTES else b""
    except OSError as error:
        raise BadInput(f"{existing}: cannot be read: {error.strerror}") from None
