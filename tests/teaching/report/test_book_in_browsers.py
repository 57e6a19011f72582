"""The book in Chromium and Firefox, on a desktop and on a phone."""

import pytest
from oracles.book import page
from oracles.browsers import chromium_windows, firefox_windows

DESKTOP, PHONE = (1280, 800), (390, 800)

# A formula is cut off if a piece of it ends beyond its box, or beyond the screen.
CUT_OFF = """[...document.querySelectorAll("math")].filter(piece => {
    const box = piece.closest(".claim, dd, li").getBoundingClientRect();
    return piece.getBoundingClientRect().right > Math.min(box.right, innerWidth) + 1;
}).map(piece => piece.closest("[id]").id)"""
COVERED = """[...document.querySelectorAll("nav a")].filter(item => {
    const box = item.getBoundingClientRect();
    return document.elementFromPoint(box.right - 2, box.y + box.height / 2) != item;
}).map(item => item.textContent)"""


@pytest.fixture(scope="module", params=[chromium_windows, firefox_windows])
def windows(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as window:
        yield window


@pytest.fixture(scope="module", params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def book(request, windows, tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "book.html"
    path.write_text(page(), "utf-8")
    window = windows(*request.param)
    window.go(path.as_uri())
    return window


def top(name):
    return f"document.getElementById({name!r}).getBoundingClientRect().top"


def test_no_formula_is_cut_off_and_the_whole_menu_shows(book):
    assert book.value("document.querySelectorAll('math').length") > 1000
    assert book.value(CUT_OFF) == []
    assert book.value("document.documentElement.scrollWidth <= innerWidth")
    assert book.value("document.querySelectorAll('nav a').length") == 11
    assert book.value(COVERED) == []


@pytest.mark.parametrize(
    ("start", "target"),
    [("prop-4.4/partners", "partners-exist/claim/hidden"), ("prop-4.4/count", "notation/size")],
)
def test_back_returns_to_the_readers_place(book, start, target):
    link = f'[id="{start}"] a[href="#{target}"]'
    middle = f"document.querySelector({link!r}).scrollIntoView({{block: 'center'}})"
    book.value(middle)
    place = book.value(top(start))
    first_line = f"document.querySelector({link!r}).getClientRects()[0]"
    centre = "[box.x + box.width / 2, box.y + box.height / 2].map(Math.round)"
    book.click_at(*book.value(f"(box => {centre})({first_line})"))
    menu = "document.querySelector('nav').getBoundingClientRect().bottom"
    book.until(f"location.hash == '#{target}' && {top(target)} >= {menu} && {top(target)} < 200")

    # While away, the reader unfolds something that lies above the place that they left.
    book.click('[id="partners-exist/twice"] button')
    book.until("document.querySelector(':popover-open')")
    assert book.value(CUT_OFF) == []
    book.click_at(2, 790)
    book.until("!document.querySelector(':popover-open')")

    book.value("history.back()")
    book.until(f"location.hash != '#{target}' && Math.abs({top(start)} - {place}) < 2")
