"""What the manual points to exists: pages, their headings, and source files."""

import re

import pytest
from oracles.command import ROOT
from oracles.pages import PAGES, name_of, prose, quoted_in

PACKAGE = ROOT / "ands_symbolic"
SOURCES = [*PACKAGE.rglob("*.py"), *(ROOT / "proofs").rglob("*.py")]


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    def exists(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]+`", "", prose(page)))
    return [link for link in links if not exists(link)]


def missing_sources(page):
    """A quoted path starts at the root or at the package, or is a module's name within a folder."""

    def exists(path):
        if any(ROOT.glob(path)) or any(PACKAGE.glob(path)):
            return True
        return any(any(folder.glob(path)) for folder in folders)

    paths = sorted(q for q in quoted_in(page) if re.fullmatch(r"[\w.*/-]+(\.pyi?|\w/)", q))
    named = (base / path for path in paths for base in (ROOT, PACKAGE))
    folders = [folder for folder in named if folder.is_dir()]
    return [path for path in paths if not exists(path)]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=name_of)
def test_links_and_their_anchors_exist(page):
    assert broken_links(page) == []


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_source_paths_that_a_page_names_exist(page):
    assert missing_sources(page) == []


def test_broken_links_and_paths_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A `title`, here\n[a](#a-title-here) [b](#gone) [c](gone.md) [d](page.md#gone)\n"
        "`exact/` `decide.py` `kernel.py` `logic/kernel.py` `bounds/`"
    )
    assert broken_links(page) == ["#gone", "gone.md", "page.md#gone"]
    assert missing_sources(page) == ["bounds/", "kernel.py"]


def test_the_pages_that_the_code_names_exist():
    code = "".join(source.read_text(encoding="utf-8") for source in SOURCES)
    named = set(re.findall(r"docs/[\w/-]+\.md", code))
    assert named and named <= set(map(name_of, PAGES))


@pytest.mark.parametrize("index", ["README.md", "docs/methods/README.md"])
def test_an_index_lists_each_of_its_pages(index):
    folder = ROOT / ("docs" if index == "README.md" else "docs/methods")
    pages = {page.name for page in folder.glob("*.md")} - {"README.md"}
    pages |= {page.name for page in folder.glob("tutorials/*.md")}
    assert pages <= set(re.findall(r"([\w-]+\.md)\)", prose(ROOT / index)))
