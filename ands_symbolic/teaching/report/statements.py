"""One statement of the report, with its steps folded."""

from __future__ import annotations

from collections.abc import Iterator

from ...logic.claims import Claim
from ...logic.display import latex
from ...logic.reading import expression, variables
from ...logic.results import CheckedStatement, CheckedStep
from ...logic.statements import Deduction, Fact, Supposition
from ...logic.status import Status
from ...proofs.registry import thesis
from ..setting import glossary, setting
from ..verify import opening
from .markup import Content, Html, badge, html, separated, status_class, tag
from .typesetting import prose, typeset


def article(checked: CheckedStatement) -> Html:
    """An erratum shows its steps at once, since they are its counterexample."""
    statement = checked.statement
    is_erratum = statement.kind == "Erratum"
    title = prose(statement.title)
    heading = tag("a", statement.name, href=f"#{checked.id}"), " ", tag("span", title)
    steps = tag("ol.steps", (_step(checked, step) for step in checked.proof))
    count = f"{len(checked.proof)} step{'s' * (len(checked.proof) > 1)}"
    summary = tag("summary", f"{'Counterexample and repair' if is_erratum else 'Proof'}, {count}")
    return tag(
        f"article.{status_class(checked.status)}.{statement.kind.lower()}",
        tag("header", tag("h3", heading), badge(checked.status)),
        tag("p", prose(statement.says)),
        tag("dl.formal", _formal(checked, conclusions=not is_erratum)),
        (tag("p.note", prose(note)) for note in statement.notes),
        tag("details", summary, steps, **({"open": ""} if is_erratum else {})),
        tag("dl.trust", _trust(checked)),
        id=checked.id,
    )


def _row(term: str, *contents: Content) -> Html:
    return html(tag("dt", term), tag("dd", contents))


def _letters(names: str) -> Html:
    return typeset(r",\,".join(map(latex, variables(names))))


def claim(claimed: Claim) -> Html:
    return typeset(claimed.latex())


def _formal(checked: CheckedStatement, *, conclusions: bool) -> Iterator[Html]:
    statement = checked.statement
    if statement.fixed:
        yield _row("For all", _letters(statement.fixed))
    for number, hypothesis in enumerate(statement.hypotheses, 1):
        anchor = f"{checked.id}/{hypothesis.name}"
        yield _row(f"Given {number}", tag("span", claim(hypothesis.claim), id=anchor))
    if conclusions:
        shown = (tag("div", claim(c.claim)) for c in statement.conclusions)
        yield _row("Then" if statement.fixed or statement.hypotheses else "Claim", shown)
    if explained := setting(checked) + glossary(statement):
        yield _row("Where", (tag("p.aside", prose(sentence)) for sentence in explained))


def _trust(checked: CheckedStatement) -> Iterator[Html]:
    statement = checked.statement
    if statement.repairs:
        yield _row("Concerns", link(statement.repairs))
    if errata := [s.id for s in thesis().statements.values() if s.repairs == checked.id]:
        yield _row("See", separated(map(link, errata)))
    if checked.depends_on:
        yield _row("Uses", separated(map(link, checked.depends_on)))
    if statement.induction:
        yield _row("Induction", "on ", typeset(latex(expression(statement.induction))))
    if checked.rests_on:
        yield _row("Rests on", "; ".join(checked.rests_on))
    if checked.trusts:
        yield _row("Assumes", separated(map(_fact_link, checked.trusts)))
    yield _row("Link", f"from the steps to the conclusion: {checked.link}")


def _fact_link(fact: Fact) -> Html:
    return tag("a", fact.name, href=f"#fact/{fact.name}", title=fact.says)


def link(name: str) -> Html:
    """To a statement, or to one of its conclusions."""
    owner, _, part = name.partition("/")
    shown = thesis().statements[owner].name
    return tag("a", f"{shown} ({part})" if part else shown, href=f"#{name}")


def stated(checked: CheckedStep) -> Html:
    return html(opening(checked), claim(checked.step.claim))


def _step(owner: CheckedStatement, checked: CheckedStep) -> Html:
    step = checked.step
    found = checked.own.detail if checked.own.status != Status.ALL_SIZES else ""
    return tag(
        "li.conclusion" if checked in owner.conclusions else "li",
        tag("p.why", prose(step.why)),
        tag("div.claim", stated(checked)),
        [tag("p.found", prose(f"Found: {found}"))] * bool(found),
        [] if isinstance(step.by, Supposition) else tag("p.by", _by(owner, checked)),
        id=f"{owner.id}/{step.name}",
    )


def _by(owner: CheckedStatement, checked: CheckedStep) -> Iterator[Content]:
    step = checked.step
    yield badge(checked.status), f" By {step.by.label}"
    closes = step.by.closes if isinstance(step.by, Deduction) else ()
    for words, names in (
        (" from ", step.names_used),
        ("; ends ", closes),
        ("; supposing ", checked.supposing),
    ):
        if names:
            yield words, separated(_premise(owner, name) for name in names)
    yield "."


def _premise(owner: CheckedStatement, name: str) -> Content:
    steps = [step.name for step in owner.statement.proof]
    if name in steps:
        return tag("a", f"step {steps.index(name) + 1}", href=f"#{owner.id}/{name}")
    given = [hypothesis.name for hypothesis in owner.statement.hypotheses]
    if name in given:
        return tag("a", f"given {given.index(name) + 1}", href=f"#{owner.id}/{name}")
    if fact := thesis().facts.get(name):
        return _fact_link(fact)
    return link(name) if name.partition("/")[0] in thesis().statements else name
