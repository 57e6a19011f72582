"""The page of a claim file: its prose, with each statement's status and witness in its place."""

from __future__ import annotations

from collections import defaultdict

from ...model.result import Json
from ...papers.checking import CheckedPaper, PaperStatement
from ...papers.markdown import FencedBlock
from ...papers.reading import CLAIMS, MODEL
from .markup import Html, tag, web_page
from .prose import rendered, title_of
from .written import WrittenPage


class PaperReport(WrittenPage[CheckedPaper]):
    """A checked claim file as one web page."""

    def details(self) -> Json:
        return {"path": self.path, **self.verification.details()}

    def tally(self) -> str:
        return self.verification.tally()


def paper_page(checked: CheckedPaper, title: str | None) -> str:
    paper = checked.paper
    of_block = defaultdict(list)
    for statement in checked:
        of_block[statement.block].append(statement)
    blocks = {block.line: _block(block, of_block[block.line]) for block in paper.blocks}
    links = (
        tag(f"a.badge.{s.outcome}", f"line {s.line}: {s.outcome}", href=f"#line-{s.line}")
        for s in checked
        if s.outcome != "proved"
    )
    summary = tag(f"div.tally.{checked.outcome}", f"A machine checked {checked.tally()}. ", links)
    main = tag(
        "main.paper", summary, tag("h1", title) if title else "", rendered(paper.text, blocks)
    )
    return web_page(title or title_of(paper.text) or paper.source, main)


def _block(block: FencedBlock, statements: list[PaperStatement]) -> Html:
    label = f"{'model' if block.kind == MODEL else block.kind} {block.name}".strip()
    caption = tag("figcaption", label) if block.name or block.kind != CLAIMS else ""
    content = list(map(_statement, statements)) or tag("pre", block.text)
    return tag("figure.block", caption, content)


def _statement(statement: PaperStatement) -> Html:
    outcome, evidence = statement.outcome, "\n".join(statement.evidence)
    shown = tag("pre", evidence) if evidence else Html()
    if evidence and outcome == "proved":
        shown = tag("details", tag("summary", "Evidence"), shown)
    return tag(
        f"article.{outcome}",
        tag("header", tag("code", statement.says), tag("span.badge", outcome)),
        tag("p.found", statement.reason),
        shown,
        tag("p.trust", f"Rests on: {'; '.join(statement.rests_on)}.") if statement.rests_on else "",
        id=f"line-{statement.line}",
    )
