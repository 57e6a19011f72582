"""docs/api.md is what the docstrings give today, and leaves out nothing that is public."""

import dataclasses
import inspect
import re
import runpy

import pytest
from oracles.command import ROOT
from oracles.pages import PAGES

import ands_symbolic

SCRIPT = runpy.run_path(str(ROOT / "docs/make_api.py"))
# These are for those who add to the package, or check it.
INTERNAL = ("ands_symbolic.logic.", "ands_symbolic.proofs.", "ands_symbolic.runtime.")


@pytest.fixture(scope="module")
def objects():
    return [item for _, _, named in SCRIPT["sections"]() for item in named.items()]


def test_the_page_is_current():
    is_current = SCRIPT["PAGE"].read_text(encoding="utf-8") == SCRIPT["page"]()
    assert is_current, "docs/api.md is out of date. Run: uv run python docs/make_api.py"


def test_each_public_name_has_an_entry(objects):
    missing = [n for n in ands_symbolic.__all__ if (n, getattr(ands_symbolic, n)) not in objects]
    assert not missing, "add these to TOPICS in docs/make_api.py"


def test_each_module_that_the_manual_uses_has_a_section():
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES if page.name != "api.md")
    imports = re.findall(r"from (ands_symbolic\.[\w.]+) import (\w+)", text)
    used = {".".join(i) for i in imports} | set(re.findall(r"`(ands_symbolic\.[\w.]+)", text))
    listed = {"ands_symbolic.proofs", "ands_symbolic.search.strategies"}
    for path, names in SCRIPT["MODULES"].items():
        module = f"ands_symbolic.{path}"
        listed |= {module, *(f"{module}.{name}" for name in (names or "").split())}
    assert {name for name in used - listed if not name.startswith(INTERNAL)} == set()


def test_each_entry_has_a_docstring_of_its_own(objects):
    def has_one(value):
        return value.__doc__ and not value.__doc__.startswith(f"{value.__name__}(")

    assert [name for name, value in objects if callable(value) and not has_one(value)] == []


def test_each_listed_member_exists(objects):
    classes = dict(objects)
    for name, members in SCRIPT["MEMBERS"].items():
        cls = classes[name]
        fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
        source = "".join(inspect.getsource(base) for base in cls.__mro__ if SCRIPT["is_ours"](base))
        assigned = re.findall(r"self\.(\w+)|^    (\w+):", source, re.M)
        present = {*dir(cls), *(field.name for field in fields), *map("".join, assigned)}
        assert set(members.split()) <= present, name


def test_a_docstring_becomes_markdown():
    docstring = "Of ``a*b``, 2*x*y\n    and *more*.\n\n    >>> 1\n    1\n    "
    assert SCRIPT["markdown"](docstring) == (
        "Of `a*b`, 2\\*x\\*y and *more*.\n\n```pycon\n>>> 1\n1\n```"
    )
