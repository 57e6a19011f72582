"""HTML in which every plain string is text. Only ``Html`` is ever markup."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from ...logic.status import Status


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


def status_class(status: Status) -> str:
    return status.name.lower().replace("_", "-")


def badge(status: Status) -> Html:
    return tag(f"span.badge.{status_class(status)}", status.value)
