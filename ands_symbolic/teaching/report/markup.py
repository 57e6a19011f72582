"""HTML in which every plain string is text. Only ``Html`` is ever markup."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from importlib.resources import files
from typing import TypeAlias

from ...formats.disk import FilePath, check_writable
from ...logic.status import Status
from ...runtime.errors import BadInput

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class Html(str):
    """Markup that this package made."""


Content: TypeAlias = "str | Iterable[Content]"


def html(*contents: Content) -> Html:
    return Html("".join(map(_written, contents)))


def _written(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Html) else escape(content, quote=False)
    return html(*content)


def tag(name: str, /, *contents: Content, **attributes: object) -> Html:
    """``name.first.second`` has those classes. In an attribute's name, _ stands for -.

    >>> print(tag("p.note", "a < b", tag("br"), data_id='"'))
    <p class="note" data-id="&quot;">a &lt; b<br></p>
    """
    name, *classes = name.split(".")
    attributes = ({"class": " ".join(classes)} if classes else {}) | attributes
    listed = "".join(f' {k.replace("_", "-")}="{escape(str(x))}"' for k, x in attributes.items())
    closing = "" if name in ("br", "img", "meta", "link") else f"</{name}>"
    return Html(f"<{name}{listed}>{html(*contents)}{closing}")


def separated(items: Iterable[Content], separator: str = ", ") -> Html:
    return Html(html(separator).join(map(html, items)))


def described(term: str, *contents: Content, look: str = "dd") -> Html:
    """A row of a description list."""
    return html(tag("dt", term), tag(look, contents))


def status_class(status: Status) -> str:
    return status.name.lower().replace("_", "-")


def badge(status: Status) -> Html:
    return tag(f"span.badge.{status_class(status)}", status.value)


def web_page(title: str, *body: Content) -> str:
    """A whole page, which runs no script and makes no request."""
    policy = tag("meta", http_equiv="Content-Security-Policy", content=_POLICY)
    style = tag("style", Html(files(__package__).joinpath("style.css").read_text("utf-8")))
    return framed(title, [policy, style], *body)


def framed(title: str, resources: Content, *body: Content) -> str:
    """A whole page, with these styles and scripts in its head."""
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("link", rel="icon", href="data:,"),
        tag("title", title),
        resources,
    )
    page = f"<!doctype html>\n{tag('html', head, tag('body', *body), lang='en')}\n"
    # A title from the command line may hold bytes that are no text.
    return page.encode(errors="replace").decode()


def check_page_path(path: FilePath) -> None:
    check_writable(path)
    if not str(path).lower().endswith((".html", ".htm")):
        raise BadInput(f"{path}: the report is a web page; end its name in .html")
