"""Users' Markdown as HTML. It stays text: no link, picture or tag of theirs acts."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any
from xml.etree import ElementTree

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from ...papers.markdown import parser
from ...runtime.budget import spend
from .markup import Html, html, tag
from .typesetting import mathml

_LONGEST_FORMULA = 5000
_ELEMENTS = frozenset(
    {"math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mfrac", "msqrt"}
    | {"mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"}
)
_ATTRIBUTES = frozenset(
    {"accent", "columnalign", "displaystyle", "fence", "form", "linethickness", "lspace"}
    | {"mathvariant", "movablelimits", "rspace", "scriptlevel", "stretchy"}
)
_OUR_ATTRIBUTES = {("class", "matrix"), ("style", "margin-left: .17em")}
"""Those that ``mathml`` adds."""
_ACTIVE = re.compile(r"\\(?:href|url|(?:re)?new[a-z]+|def|let|Declare[A-Za-z]+)(?![A-Za-z])")
"""Links, and macros, which can expand without end."""
_ALIGNED = re.compile(r"\\(begin|end)\{(?:aligned|align\*?|split)\}")


def title_of(text: str) -> str | None:
    """The first heading."""
    tokens = parser().parse(text)
    headings = (tokens[k + 1] for k, token in enumerate(tokens) if token.type == "heading_open")
    return next(("".join(t.content for t in found.children or ()) for found in headings), None)


def rendered(text: str, blocks: Mapping[int, Html]) -> Html:
    """The page's body, with ``blocks`` in place of the fenced blocks that start at those lines.

    >>> print(rendered("<b> [a](http://b.c)", {}), end="")
    <p>&lt;b&gt; a (http://b.c)</p>
    """
    addresses: list[str] = []

    def fence(token: Token) -> str:
        line = token.map[0] + 1 if token.map else 0
        return blocks.get(line) or tag("pre", token.content)

    def link_open(token: Token) -> str:
        addresses.append("" if token.markup == "autolink" else f" ({token.attrs['href']})")
        return ""

    rules: dict[str, Callable[[Token], str]] = {
        "fence": fence,
        "link_open": link_open,
        "link_close": lambda _: html(addresses.pop()),
        "image": lambda token: html(f"[picture: {token.content} ({token.attrs['src']})]"),
        "math_inline": lambda token: formula(token.content),
        "math_inline_double": lambda token: tag("span.display", formula(token.content, True)),
        "math_block": lambda token: tag("div.display", formula(token.content, True)),
    }
    renderer: Any = RendererHTML()
    renderer.rules |= {name: _of_one_token(rule) for name, rule in rules.items()}
    return Html(renderer.render(parser().parse(text), parser().options, {}))


def _of_one_token(rule: Callable[[Token], str]) -> Callable[..., str]:
    def render(tokens: Sequence[Token], index: int, *_: object) -> str:
        spend()
        return rule(tokens[index])

    return render


def formula(latex: str, is_displayed: bool = False) -> Html:
    r"""A user's LaTeX as MathML, or as it was typed if it does not become plain mathematics.

    >>> print(formula(r"\href{a}{b}"))
    <code>\href{a}{b}</code>
    """
    if len(latex) <= _LONGEST_FORMULA and not _ACTIVE.search(latex):
        # latex2mathml would pass < on as markup, and does not know these environments.
        plain = latex.replace("<", r"\lt ").replace(">", r"\gt ")
        plain = _ALIGNED.sub(lambda m: rf"\{m[1]}{{array}}" + "{rl}" * (m[1] == "begin"), plain)
        with suppress(Exception):  # its errors have no common class
            root = ElementTree.fromstring(mathml(plain))
            if all(element.tag in _ELEMENTS for element in root.iter()):
                for element in root.iter():
                    element.attrib = dict(filter(_is_harmless, element.items()))
                root.set("displaystyle", str(is_displayed).lower())
                return Html(ElementTree.tostring(root, "unicode", short_empty_elements=False))
    return tag("code", latex)


def _is_harmless(attribute: tuple[str, str]) -> bool:
    name, value = attribute
    is_space = name == "width" and re.fullmatch(r"[0-2](\.[0-9]+)?em", value) is not None
    return name in _ATTRIBUTES or attribute in _OUR_ATTRIBUTES or is_space
