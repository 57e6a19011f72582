"""``verify`` and ``report``, each for the thesis or for a user's own claim file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..formats.disk import FilePath, write_atomically
from ..papers import is_claim_file
from ..runtime.budget import Budget, Progress, long_call
from ..runtime.errors import BadInput

if TYPE_CHECKING:
    from ..papers.checking import CheckedPaper
    from .report.document import Report
    from .report.paper import PaperReport
    from .verify import Verification

_SHARE_OF_CHECKING = 0.9
"""Of a report's time. The rest is for typesetting."""


@long_call
def verify(
    *ids: FilePath,
    rocq: bool = False,
    timeout: float | None = 300,
    progress: Progress | None = None,
) -> Verification | CheckedPaper:
    """Check a claim file, such as ``"paper.md"``; or these statements of the thesis, or all.

    With ``rocq``, Rocq first proves the facts that the thesis' proofs otherwise take on trust.
    What is left when the time is up is undecided.

    >>> verify("prop-4.4").holds
    True
    """
    if not any(map(is_claim_file, ids)):
        from . import verify as thesis

        names: tuple[Any, ...] = ids  # it refuses any that is no text
        return thesis.verify(*names, rocq=rocq, timeout=timeout, progress=progress)
    from ..papers.checking import check_paper
    from ..papers.reading import load_paper

    if len(ids) > 1:
        raise BadInput("give one claim file at a time, and no statement of the thesis beside it")
    if rocq:
        raise BadInput("Rocq checks the facts of the thesis, and not a claim file; leave it out")
    with Budget(timeout, progress).enforced():
        return check_paper(load_paper(ids[0]))


@long_call
def report(
    path: FilePath | None = None,
    output: FilePath | None = None,
    *,
    title: str | None = None,
    figures: bool = True,
    verification: Verification | None = None,
    timeout: float | None = 300,
    progress: Progress | None = None,
) -> Report | PaperReport:
    """Check, and make one web page: ``report("paper.md", "paper.html")`` for a claim file, and
    ``report("thesis.html")`` for the thesis. Without a page's name, nothing is written.

    ``figures`` redraws the thesis' figures, and a ``verification`` of the whole thesis that is at
    hand saves checking it again.
    """
    if path is None or not is_claim_file(path):
        from .report import document

        if path is not None and output is not None:
            raise BadInput(f"{path}: a claim file is Markdown; end its name in .md")
        return document.report(
            path or output,
            title=title,
            figures=figures,
            verification=verification,
            timeout=timeout,
            progress=progress,
        )
    from ..papers.checking import check_paper
    from ..papers.reading import load_paper
    from .report.markup import check_page_path
    from .report.paper import PaperReport, paper_page

    if verification is not None:
        raise BadInput("a verification of the thesis is of no use to a claim file; leave it out")
    if output is not None:
        check_page_path(output)
    with Budget(timeout, progress).enforced() as budget:
        with budget.share(_SHARE_OF_CHECKING).enforced():
            checked = check_paper(load_paper(path))
        page = paper_page(checked, title)
    if output is not None:
        write_atomically(output, page)
    return PaperReport(page, checked, None if output is None else str(output))
