"""The README and the pages of the manual, read as Markdown."""

import re

from .command import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^(`{3,})(\w+)(?: title="([^"]+)")?\n(.*?)^\1', re.M | re.S)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def quoted_in(page):
    return set(re.findall(r"`([^`\n]+)`", prose(page)))
