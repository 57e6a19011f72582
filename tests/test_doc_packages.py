"""The pages that list the packages list them all, and truly."""

import re
import tomllib

from oracles.command import ROOT

PACKAGE = ROOT / "ands_symbolic"
PACKAGES = {init.parent.name for init in PACKAGE.glob("*/__init__.py")} | {"proofs"}


def section(page, heading):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return text.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def listed(heading):
    """The folders in the first column of a table of trust.md."""
    cells = re.findall(r"^\| ([^|]+)", section("trust.md", heading), re.M)
    return set(re.findall(r"`([\w/]+)/`", "".join(cells)))


def test_every_package_is_listed_as_trusted_or_not():
    trusted, untrusted = listed("Trusted code"), listed("Code that is not trusted")
    assert {name for name in trusted | untrusted if "/" not in name} == PACKAGES
    assert not trusted & untrusted


def test_code_that_is_not_trusted_makes_no_verdict():
    def verdicts_in(folder):
        sources = (path.read_text(encoding="utf-8") for path in (PACKAGE / folder).rglob("*.py"))
        return any(re.search(r'\(Verdict\)|status="(proved|refuted)"', code) for code in sources)

    assert verdicts_in("approximation")
    assert list(filter(verdicts_in, listed("Code that is not trusted"))) == []


def test_the_picture_shows_the_layers_that_are_checked():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    layers = [
        name.strip("()") for name in project["tool"]["importlinter"]["contracts"][0]["layers"]
    ]
    assert re.findall(r"│ (\w+)", section("architecture.md", "Layers")) == layers
    assert set(layers) == PACKAGES
