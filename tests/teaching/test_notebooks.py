"""The notebooks, served by marimo and used in a browser that reaches nothing else."""

import contextlib
import subprocess
import sys

import pytest
from oracles.command import EXAMPLES
from oracles.teaching import chromium, served, tab

from ands_symbolic.teaching.explorers import faults


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """One browser, and one server for all the notebooks."""
    folder = tmp_path_factory.mktemp("notebooks")
    with chromium() as browser, served(EXAMPLES, folder) as address:
        yield browser, address, folder


@contextlib.contextmanager
def notebook(site, name):
    browser, address, _ = site
    with tab(browser, address) as (page, outside):
        page.goto(f"{address}?file={name}_notebook.py")
        yield page
        assert not page.locator(".katex-error").count()
        assert outside == []


def fits_a_phone(page):
    """Every box, picture and formula comes to lie within the screen."""
    page.set_viewport_size({"width": 390, "height": 800})
    parts = "input, select, img, math, .katex, [role=slider], .ands-fitted"
    inside = "e => e.getBoundingClientRect().right <= 390"
    page.wait_for_function(f"() => [...document.querySelectorAll('.ands-fitted')].every({inside})")
    assert page.locator(parts).evaluate_all(f"all => all.every({inside})")


def sees(page, words):
    page.get_by_text(words).first.wait_for(state="attached")


def test_editing_a_weight_changes_the_reduction(site):
    with notebook(site, "symmetry") as page:
        sees(page, "condition D fails")
        assert page.locator("img[src^='data:image']").count()
        slope = page.get_by_role("textbox").nth(7)
        for value, shown in [
            ("<b>", "unit 2, slope: column 1: unexpected '<'"),
            ("3o", "unit 2, slope: '3o' has the letter o"),
            ("sqrt(2)", "conditions A-D hold"),
        ]:
            slope.fill(value)
            slope.press("Enter")
            sees(page, shown)
        fits_a_phone(page)

        page.get_by_role("textbox").last.fill("(1 2)")
        page.keyboard.press("Enter")
        page.get_by_role("slider").press("Home")
        sees(page, "γ: '2' is not a hidden unit")
        sees(page, "r = 1")


def test_moving_the_start_onto_a_diagonal_loses_identifiability(site):
    with notebook(site, "flow") as page:
        sees(page, "dim V is 3")
        page.get_by_role("slider").nth(1).click()
        page.keyboard.press("ArrowLeft")
        sees(page, "dim V is 2")
        fits_a_phone(page)


@pytest.mark.parametrize(
    ("typed", "said"),
    [("3//2", "column 3"), (" ", "empty"), ("a/a", "letter a"), ("1/0", "division by zero")]
    + [(huge, "too large") for huge in ("1e400", "-1e400", "1e308", "exp(1000)", "exp(exp(100))")],
)
def test_a_box_that_holds_no_weight_is_named(typed, said):
    (fault,) = faults({"visible, bias": "-1e-400", "unit 1, slope": typed})
    assert fault.startswith("unit 1, slope: ") and said in fault


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*_notebook.py")), ids=lambda path: path.stem)
def test_without_marimo_the_install_command_is_named(path):
    # -S leaves out every installed package.
    done = subprocess.run([sys.executable, "-IS", path], capture_output=True, text=True)
    assert done.returncode and 'pip install ".[notebooks]"' in done.stderr
