"""Claim files: Markdown with models, claims and proofs. ``markdown`` finds the fenced blocks,
``reading`` reads what they hold, and ``checking`` answers each statement."""

import os


def is_claim_file(name: object) -> bool:
    """Whether this names a Markdown file, and not a statement of the thesis or a page."""
    endings = (".md", ".markdown", ".qmd", ".rmd")
    return isinstance(name, str | os.PathLike) and str(os.fspath(name)).lower().endswith(endings)
